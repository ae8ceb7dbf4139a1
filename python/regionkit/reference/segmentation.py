"""Graph segmentation, from Felzenszwalb and Huttenlocher (2004)."""

from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray


def blurred(image: NDArray[Any], sigma: float, convention: str = "skimage") -> NDArray[np.float64]:
    """Blur each channel of an (H, W, C) image with a Gaussian, mirroring it at its edges."""
    if convention == "skimage":
        radius, mirror = int(4 * sigma + 0.5), "symmetric"
    else:
        radius, mirror = round(8 * sigma + 1) // 2, "reflect"
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2) if radius else np.ones(1)
    result = image.astype(float)
    for _ in "down", "across":
        padded = np.pad(result, [(radius, radius), (0, 0), (0, 0)], mirror)  # type: ignore[call-overload]
        shifted = [padded[start : start + len(result)] for start in range(len(taps))]
        result = np.average(shifted, axis=0, weights=taps).swapaxes(0, 1)
    return result


def felzenszwalb(
    image: NDArray[Any],
    k: float = 100,
    sigma: float = 0.8,
    min_size: int = 50,
    connectivity: int = 8,
    convention: str = "skimage",
    mask: NDArray[np.bool_] | None = None,
) -> NDArray[np.int32]:
    """Label an image's regions in plain Python, as an oracle for `regionkit.felzenszwalb`.

    Weights and thresholds are held to single precision, and equal edges go in raster order.

    Parameters
    ----------
    image
        (H, W) or (H, W, C), with values from 0 to 255.
    k, sigma, min_size, connectivity, convention, mask
        As in `regionkit.felzenszwalb`.

    Returns
    -------
    ndarray
        (H, W) int32 labels, numbered from 0 in raster order.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.segmentation import felzenszwalb
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> np.bincount(felzenszwalb(image, sigma=0).ravel()).tolist()
    [3900, 900]
    """
    height, width = image.shape[:2]
    valid = np.ones((height, width), bool) if mask is None else mask
    colors = blurred(np.where(valid[..., None], np.atleast_3d(image), 0), sigma, convention)
    if mask is not None:
        colors[valid] /= blurred(valid[..., None], sigma, convention)[valid]
    colors = colors.reshape(height * width, -1)
    offsets = [(0, 1), (1, 0), (1, 1), (1, -1)][: connectivity // 2]
    pairs = [
        (y * width + x, (y + dy) * width + x + dx)
        for y, x in np.ndindex(height, width)
        for dy, dx in offsets
        if y + dy < height and 0 <= x + dx < width and valid[y, x] and valid[y + dy, x + dx]
    ]
    ends = colors[np.array(pairs, int).reshape(-1, 2)]
    weights = np.sqrt(((ends[:, 0] - ends[:, 1]) ** 2).sum(axis=1).astype(np.float32))
    edges = [(weights[i], *pairs[i]) for i in np.argsort(weights, kind="stable")]

    region = list(range(height * width))
    members = {pixel: [pixel] for pixel in region}
    heaviest = dict.fromkeys(region, np.float32(0))

    def join(a: int, b: int) -> int:
        small, large = sorted((a, b), key=lambda name: len(members[name]))
        for pixel in members[small]:
            region[pixel] = large
        members[large] += members.pop(small)
        return large

    for weight, first, second in edges:
        a, b = region[first], region[second]
        if a != b:
            limit = min(heaviest[name] + np.float32(k) / len(members[name]) for name in (a, b))
            if weight < limit or (weight == limit and convention == "opencv"):
                heaviest[join(a, b)] = weight
    for _, first, second in edges:
        a, b = region[first], region[second]
        if a != b and min(len(members[a]), len(members[b])) < min_size:
            join(a, b)

    names = dict.fromkeys(compress(region, valid.flat))
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(name, -1) for name in region], np.int32).reshape(height, width)
