"""`skimage.segmentation.felzenszwalb`."""

import numpy as np
from numpy.typing import NDArray

from regionkit._base.arrays import ArrayLike, as_array
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit.proposals.pixels import as_image, unscaled
from regionkit.proposals.ranges import scaled
from regionkit.proposals.segmentation import segment

__all__ = ["felzenszwalb"]


def felzenszwalb(
    image: ArrayLike,
    scale: float = 1,
    sigma: float = 0.8,
    min_size: int = 20,
    *,
    channel_axis: int | None = -1,
) -> NDArray[np.intp]:
    """Segment an image as `skimage.segmentation.felzenszwalb` does.

    Parameters
    ----------
    image
        (H, W) or (H, W, C), scaled by its type as in scikit-image. Integers of 32 or 64 bits
        may also run from 0 to 255.
    scale
        Larger values give larger regions.
    sigma
        The width of the Gaussian blur that is applied first, in pixels.
    min_size
        The fewest pixels in a region.
    channel_axis
        Where the channels are, or None for a grey image.

    Returns
    -------
    ndarray
        (H, W) labels, numbered from 0.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.dropin.skimage import felzenszwalb
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> int(felzenszwalb(image, scale=100, sigma=0).max())
    1
    """
    image = as_array(image, "image")
    if channel_axis is None and image.ndim > 2:
        raise InputError(f"channel_axis is None, but image has shape {image.shape}")
    if channel_axis not in (None, -1) and image.ndim != 3:
        raise InputError(f"channel_axis is {channel_axis}, but image has shape {image.shape}")
    image = as_image(np.atleast_3d(image), "image", -1 if channel_axis is None else channel_axis)

    kind, size = image.dtype.kind, image.dtype.itemsize
    white: float
    if kind == "f":
        pixels, white = unscaled(image), 1
    elif size == 2 or (kind == "i" and size == 1) or (size > 2 and image.max() >= 2**16):
        pixels, white = unscaled(np.maximum(image / np.iinfo(image.dtype).max, -1)), 1
    elif size == 1 or 0 <= image.min() <= image.max() <= 255:
        pixels, white, _ = scaled(image)
    else:
        raise InputError(
            f"image holds {image.dtype.name} values from {image.min()} to {image.max()}, but these "
            "run from 0 to 255: convert it to uint16, or to floats from 0 to 1"
        )
    k = real_number(scale, "scale")
    return segment(pixels, 255 / white, k, sigma, min_size, 8, "skimage").astype(np.intp)
