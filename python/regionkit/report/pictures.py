"""Drawing functions for regions and masks. Each returns a new Pillow image."""

import numpy as np
from PIL import Image

from regionkit._base.arrays import Array, ArrayLike, as_array, check_pair
from regionkit._base.errors import InputError, InputTypeError
from regionkit.report.canvas import (
    BLACK,
    BLUE,
    GREEN,
    ORANGE,
    PALE,
    PURPLE,
    SKY,
    VERMILION,
    WHITE,
    YELLOW,
    as_picture,
    boundaries,
    side_by_side,
)

# Each colour after the first seven lies furthest from those before it, and from black and white,
# under the worst kind of colour blindness. More classes reuse them; outlines keep those apart.
_FURTHER = (
    "692d0f 000096 5a4b5a b4d2a5 2d003c 5a694b e1b4c3 "
    "2d00f0 8778ff 00f0ff 876978 2d2d2d b43c0f 004b96"
)
_CLASS_COLOURS = np.array(
    [SKY, ORANGE, BLUE, YELLOW, GREEN, PURPLE, VERMILION]
    + [tuple(bytes.fromhex(code)) for code in _FURTHER.split()],
    np.uint8,
)


def draw_segments(image: ArrayLike, labels: ArrayLike) -> Image.Image:
    """Draw the boundaries between the regions of `labels` on `image`.

    Parameters
    ----------
    image
        A photo.
    labels
        (H, W) region numbers.

    Returns
    -------
    PIL.Image.Image
        A new picture.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> from regionkit.datasets.synthetic import make_scene
    >>> scene = make_scene()
    >>> report.draw_segments(scene.photo, rk.felzenszwalb(scene.photo)).size
    (480, 360)
    """
    pixels, labels = np.array(as_picture(image)), as_array(labels, "labels")
    if labels.shape != pixels.shape[:2]:
        raise InputError(f"labels has shape {labels.shape} but image is {pixels.shape[:2]}")
    edges = boundaries(labels)
    pixels[1:, 1:][edges[:-1, :-1]] = BLACK  # a shadow, for light photos
    pixels[edges] = YELLOW
    return Image.fromarray(pixels)


def draw_errors(pred: ArrayLike, truth: ArrayLike, ignore_index: int | None = 255) -> Image.Image:
    """Draw a semantic mask's truth, its prediction, and the pixels that it gets wrong.

    Parameters
    ----------
    pred, truth
        (H, W) class numbers.
    ignore_index
        The void value, which is drawn black.

    Returns
    -------
    PIL.Image.Image
        A new picture.

    Examples
    --------
    >>> from regionkit import report
    >>> from regionkit.datasets.synthetic import make_scene
    >>> scene = make_scene()
    >>> report.draw_errors(scene.predicted_labels, scene.labels).save("errors.png")
    """
    pred, truth = _as_maps(pred, truth)
    if "f" in (pred.dtype.kind, truth.dtype.kind):
        raise InputTypeError("pred and truth must hold whole class numbers")

    present = np.union1d(pred, truth)

    def classes(labels: Array) -> Image.Image:
        pixels = _CLASS_COLOURS[present.searchsorted(labels) % len(_CLASS_COLOURS)]
        pixels[(labels == ignore_index) | boundaries(labels)] = BLACK
        return Image.fromarray(pixels)

    errors = np.array([PALE, VERMILION], np.uint8)[(pred != truth).astype(np.uint8)]
    errors[(truth == ignore_index) | boundaries(truth)] = BLACK
    return side_by_side(
        {
            "Truth": classes(truth),
            "Prediction": classes(pred),
            "Wrong (red), ignored (black)": Image.fromarray(errors),
        }
    )


def draw_foreground_errors(pred: ArrayLike, truth: ArrayLike) -> Image.Image:
    """Draw a foreground truth, its prediction, and what that misses and adds.

    Parameters
    ----------
    pred, truth
        (H, W) maps. Each is shown from 0 to its own largest value.

    Returns
    -------
    PIL.Image.Image
        A new picture.

    Examples
    --------
    >>> from regionkit import report
    >>> from regionkit.datasets.synthetic import make_scene
    >>> scene = make_scene()
    >>> report.draw_foreground_errors(scene.saliency, scene.foreground).save("errors.png")
    """
    maps = _as_maps(pred, truth)
    if not np.isfinite(maps).all():
        raise InputError("pred and truth must be finite")
    pred, truth = (m.clip(0) / (max(float(m.max()), 0) or 1) for m in maps)
    inside = truth > 0.5
    right, wrong = (np.where(inside[..., None], *pair) for pair in [(WHITE, BLACK), (BLUE, ORANGE)])
    errors = right + (wrong - right) * np.abs(pred - inside)[..., None]
    panels = {
        "Truth": 255 * inside,
        "Prediction": 255 * pred,
        "Missed (blue), extra (orange)": errors,
    }
    return side_by_side({name: as_picture(p.astype(np.uint8)) for name, p in panels.items()})


def _as_maps(pred: ArrayLike, truth: ArrayLike) -> tuple[Array, Array]:
    pred, truth = as_array(pred, "pred"), as_array(truth, "truth")
    check_pair(pred, truth)
    if truth.ndim != 2:
        raise InputError(f"pred and truth must have shape (H, W), not {truth.shape}")
    return pred, truth
