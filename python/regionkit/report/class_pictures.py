"""Semantic masks in their classes' colours, with a legend."""

import colorsys
from collections.abc import Sequence

import numpy as np
from PIL import Image

from regionkit._base.arrays import Array, ArrayLike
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
    Colour,
    as_maps,
    as_picture,
    boundaries,
    side_by_side,
    with_legend,
)

# Each colour after the first seven lies furthest from those before it, and from black and white,
# under the worst kind of colour blindness.
_FURTHER = (
    "692d0f 000096 5a4b5a b4d2a5 2d003c 5a694b e1b4c3 "
    "2d00f0 8778ff 00f0ff 876978 2d2d2d b43c0f 004b96"
)
_CLASS_COLOURS = np.array(
    [SKY, ORANGE, BLUE, YELLOW, GREEN, PURPLE, VERMILION]
    + [tuple(bytes.fromhex(code)) for code in _FURTHER.split()],
    np.uint8,
)
MAX_LEGEND = 24


def draw_errors(
    pred: ArrayLike,
    truth: ArrayLike,
    ignore_index: int | None = 255,
    *,
    class_names: Sequence[str] = (),
    palette: Sequence[Colour] | None = None,
    photo: ArrayLike = None,
) -> Image.Image:
    """Draw a semantic mask's truth, its prediction, and the pixels that it gets wrong.

    A class has the same colour in every picture. The legend lists the largest classes.

    Parameters
    ----------
    pred, truth
        (H, W) class numbers.
    ignore_index
        The void value. It is drawn black, or white if `palette` has black.
    class_names
        For the legend, which otherwise has only numbers.
    palette
        Each class's red, green and blue, such as a result's `palette`.
    photo
        An image to show beside the masks.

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
    pred, truth = as_maps(pred, truth)
    if "f" in (pred.dtype.kind, truth.dtype.kind):
        raise InputTypeError("pred and truth must hold whole class numbers")
    present, areas = np.unique(np.array([pred, truth], np.int64), return_counts=True)
    void = WHITE if palette is not None and BLACK in map(tuple, palette) else BLACK
    colours = [void if c == ignore_index else _colour(c, palette) for c in present.tolist()]

    def classes(labels: Array) -> Image.Image:
        pixels = np.array(colours, np.uint8)[present.searchsorted(labels)]
        pixels[boundaries(labels)] = BLACK
        return Image.fromarray(pixels)

    def name(label: int) -> str:
        known = class_names[label] if 0 <= label < len(class_names) else str(label)
        return "void" if label == ignore_index else known

    errors = np.array([PALE, VERMILION], np.uint8)[(pred != truth).astype(np.uint8)]
    errors[(truth == ignore_index) | boundaries(truth)] = BLACK
    panels = (
        {} if photo is None else {"Photo": as_picture(photo, "photo").resize(truth.shape[::-1])}
    )
    panels |= {"Truth": classes(truth), "Prediction": classes(pred)}
    panels["Wrong (red), ignored (black)"] = Image.fromarray(errors)
    largest = sorted(np.argsort(-areas, kind="stable")[:MAX_LEGEND])
    return with_legend(side_by_side(panels), [(name(present[i]), colours[i]) for i in largest])


def _colour(label: int, palette: Sequence[Colour] | None) -> Colour:
    if palette is not None:
        if not 0 <= label < len(palette):
            raise InputError(f"palette has no colour for class {label}")
        red, green, blue = palette[label]
    elif 0 <= label < len(_CLASS_COLOURS):
        red, green, blue = _CLASS_COLOURS[label]
    else:  # steps of irrational length spread any number of classes over all the colours
        hue, saturation, value = (label * step % 1 for step in (0.618034, 0.414214, 0.732051))
        shares = colorsys.hsv_to_rgb(hue, 0.35 + 0.65 * saturation, 0.45 + 0.55 * value)
        red, green, blue = (round(255 * share) for share in shares)
    return int(red), int(green), int(blue)
