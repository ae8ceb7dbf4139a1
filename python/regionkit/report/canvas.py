"""What the pictures and plots share: colours, boundaries and captioned panels."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from regionkit._base.arrays import Array, ArrayLike, as_array, check_pair
from regionkit._base.errors import InputError
from regionkit._base.tables import printable
from regionkit.proposals.pixels import as_bytes, as_image, has_channels_last, without_alpha
from regionkit.proposals.ranges import Range, bulk_range, extremes

Colour: TypeAlias = tuple[int, int, int]

# Okabe and Ito's set, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN = (0, 114, 178), (213, 94, 0), (0, 158, 115)
ORANGE, PURPLE, SKY, YELLOW = (230, 159, 0), (204, 121, 167), (86, 180, 233), (240, 228, 66)
BLACK, GREY, PALE, WHITE = (0, 0, 0), (130, 130, 130), (236, 236, 236), (255, 255, 255)
LINE_COLOURS = BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK
# For boxes drawn among grey ones: without red-green vision, green and purple look grey too.
GROUP_COLOURS = BLUE, VERMILION, SKY, ORANGE, BLACK
MAX_NAME_LENGTH = 40


def as_picture(image: ArrayLike, name: str = "image") -> Image.Image:
    """Return an image with its channels last as a new RGB picture, less any alpha."""
    pixels = as_image(image, name)
    if not has_channels_last(*pixels.shape):
        raise InputError(
            f"{name} has shape {pixels.shape}, but its channels must come last: pass three of them"
        )
    return bands_picture(without_alpha(pixels))


def bands_picture(pixels: Array) -> Image.Image:
    """Show every band of an (H, W, C) image. Types but uint8 are stretched; NaN is black."""
    shown = as_bytes(pixels, None if pixels.dtype == np.uint8 else _stretch(pixels))[0]
    return Image.fromarray(shown[..., 0] if shown.shape[2] == 1 else shown).convert("RGB")


def _stretch(pixels: Array) -> Range:
    is_finite = np.isfinite(pixels)
    if not is_finite.any():
        return 0, 1
    values = np.where(is_finite, pixels, np.median(pixels[is_finite]))
    for low, high in bulk_range(values)[1], extremes(values):  # a speck may be all that there is
        if low < high:
            return low, high
    return 0, 1


def as_maps(pred: ArrayLike, truth: ArrayLike) -> tuple[Array, Array]:
    """Return two arrays of one height and width."""
    pred, truth = as_array(pred, "pred"), as_array(truth, "truth")
    check_pair(pred, truth)
    if truth.ndim != 2:
        raise InputError(f"pred and truth must have shape (H, W), not {truth.shape}")
    return pred, truth


def boundaries(labels: Array) -> Array:
    """Mark the pixels that differ from their right or lower neighbour."""
    edges = np.zeros(labels.shape, bool)
    edges[:-1] = labels[:-1] != labels[1:]
    edges[:, :-1] |= labels[:, :-1] != labels[:, 1:]
    return edges


def side_by_side(panels: Mapping[str, Image.Image]) -> Image.Image:
    """Join pictures of one size in a row, each under its caption; small ones are enlarged."""
    width, height = next(iter(panels.values())).size
    zoom = max(1, min(-(-320 // width), 1600 // height))
    width, height = zoom * width, zoom * height
    pitch = max(width, 320)
    font = ImageFont.load_default(pitch // 24)
    gap, top = pitch // 50, pitch // 15
    row = Image.new("RGB", (len(panels) * (pitch + gap) - gap, top + height), WHITE)
    for place, (caption, panel) in enumerate(panels.items()):
        left = place * (pitch + gap)
        ImageDraw.Draw(row).text((left, top // 2), caption, BLACK, font, anchor="lm")
        row.paste(panel.resize((width, height), Image.Resampling.NEAREST), (left, top))
    return row


def with_legend(picture: Image.Image, entries: Sequence[tuple[str, Colour]]) -> Image.Image:
    """Add lines of swatches and their names below a picture."""
    size = picture.width // 80
    font, places, left, line = ImageFont.load_default(size), [], 0, 0
    names = [printable(name[:MAX_NAME_LENGTH]) for name, _ in entries]
    for name in names:
        width = int(font.getlength(name)) + 3 * size
        if left + width > picture.width:
            left, line = 0, line + 1
        places.append((left, picture.height + size // 2 + line * size * 3 // 2))
        left += width
    page = Image.new("RGB", (picture.width, places[-1][1] + size * 3 // 2), PALE)
    page.paste(picture)
    pen = ImageDraw.Draw(page)
    for name, (_, colour), (left, top) in zip(names, entries, places, strict=True):
        pen.rectangle((left, top, left + size, top + size), colour, GREY)
        pen.text((left + size * 1.4, top + size / 2), name, BLACK, font, anchor="lm")
    return page
