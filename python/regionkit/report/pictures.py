"""Drawing functions for regions and foreground maps. Each returns a new Pillow image."""

import numpy as np
from PIL import Image

from regionkit._base.arrays import ArrayLike, as_array
from regionkit._base.errors import InputError
from regionkit.report.canvas import (
    BLACK,
    BLUE,
    ORANGE,
    WHITE,
    YELLOW,
    as_maps,
    as_picture,
    boundaries,
    side_by_side,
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
    maps = as_maps(pred, truth)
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
