"""Graph segmentation (Felzenszwalb and Huttenlocher, 2004)."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.checks import one_of, real_number, whole_number
from regionkit._base.errors import InputError
from regionkit._core import proposals as core
from regionkit.proposals.pixels import as_image
from regionkit.proposals.ranges import Range, scaled

Convention = Literal["skimage", "opencv"]
MAX_K = 1e30
MAX_SIGMA = 100


def felzenszwalb(
    image: ArrayLike,
    k: float = 100,
    sigma: float = 0.8,
    min_size: int = 50,
    connectivity: int = 8,
    *,
    mask: ArrayLike | None = None,
    convention: Convention = "skimage",
    value_range: Range | None = None,
    channel_axis: int | None = None,
) -> NDArray[np.int32]:
    """Split an image into regions of similar colour, by graph segmentation.

    Parameters
    ----------
    image
        (H, W), or (H, W, C) with any number of channels.
    k
        Larger values give larger regions. It is in 0..255 units whatever the image's type.
    sigma
        The width of the Gaussian blur that is applied first, in pixels.
    min_size
        No region has fewer pixels, unless the image has.
    connectivity
        Whether a pixel has 4 neighbours or 8.
    mask
        (H, W), true or not 0 where a pixel is valid. The others may hold anything, NaN too: they
        affect no region, and get the label -1.
    convention
        Whose blur and merge test to follow. "skimage" with 8 neighbours gives scikit-image's
        labels, and "opencv" with 4 gives OpenCV's.
    value_range
        The values for black and white. Others are clipped, and NaN is black. Unless given, it
        is 0 to 255 for bytes and 0 to 1 for floats that fit; other images get the fewest bits
        that hold all but their outliers.
    channel_axis
        Where the channels are. Unless given they are last, and a shape that could well be (C,
        H, W) is refused.

    Returns
    -------
    ndarray
        (H, W) int32 labels, numbered from 0 in raster order.

    Examples
    --------
    >>> import numpy as np
    >>> import regionkit as rk
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> labels = rk.felzenszwalb(image, sigma=0)
    >>> np.bincount(labels.ravel()).tolist()
    [3900, 900]
    """
    image = as_image(image, "image", channel_axis)
    valid = None if mask is None else as_mask(mask, image)
    pixels, white, _ = scaled_within(image, valid, value_range)
    return segment(pixels, 255 / white, k, sigma, min_size, connectivity, convention, valid)


def as_mask(value: ArrayLike, image: Array) -> Array | None:
    """Return which of an image's pixels are valid, or None if all are."""
    mask = as_array(value, "mask")
    if mask.shape != image.shape[:2]:
        raise InputError(f"mask has shape {mask.shape}, but the image is {image.shape[:2]}")
    valid = np.ascontiguousarray(mask != 0)
    if mask.dtype.kind != "b" and valid.any() and (mask[valid] != mask.max()).any():
        raise InputError("mask must hold only 0 and one higher value, which marks valid pixels")
    return None if valid.all() else valid


def scaled_within(
    image: Array, valid: Array | None, value_range: Range | None
) -> tuple[Array, float, Range]:
    """As `scaled`, but only the valid pixels set the range, and the others are black."""
    if valid is None:
        return scaled(image, value_range)
    if not valid.any():
        return scaled(np.zeros(image.shape, np.uint8), value_range)
    values, white, value_range = scaled(image[valid][:, None], value_range)
    pixels = np.zeros(image.shape, values.dtype)
    pixels[valid] = values[:, 0]
    return pixels, white, value_range


def segment(
    pixels: Array,
    gain: float,
    k: float,
    sigma: float,
    min_size: int,
    connectivity: int,
    convention: Convention,
    valid: Array | None = None,
) -> NDArray[np.int32]:
    """Segment an (H, W, C) buffer of finite values, which times `gain` are in the units of `k`."""
    k, sigma, min_size, connectivity = checked_settings(k, sigma, min_size, connectivity)
    is_skimage = one_of(convention, "convention", ("skimage", "opencv")) == "skimage"
    radius = int(4 * sigma + 0.5) if is_skimage else round(8 * sigma + 1) // 2
    repeats_edge = is_strict = is_skimage
    diagonals = connectivity == 8
    mask = None if valid is None else valid.view(np.uint8)
    return core.segment(
        pixels, gain, sigma, radius, repeats_edge, diagonals, k, min_size, is_strict, mask
    )


def checked_settings(
    k: float, sigma: float, min_size: int, connectivity: int
) -> tuple[float, float, int, int]:
    """Return the settings of a segmentation as plain numbers in their ranges."""
    return (
        real_number(k, "k", 0, MAX_K),
        real_number(sigma, "sigma", 0, MAX_SIGMA),
        min(whole_number(min_size, "min_size"), core.MAX_PIXELS),
        int(one_of(connectivity, "connectivity", (4, 8))),
    )
