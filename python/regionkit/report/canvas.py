"""What the pictures and plots share: colours, boundaries and captioned panels."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from regionkit._arrays import Array, ArrayLike
from regionkit._errors import InputError
from regionkit.proposals.pixels import as_image, channels_last

Colour: TypeAlias = tuple[int, int, int]

# Okabe and Ito's set, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN = (0, 114, 178), (213, 94, 0), (0, 158, 115)
ORANGE, PURPLE, SKY, YELLOW = (230, 159, 0), (204, 121, 167), (86, 180, 233), (240, 228, 66)
BLACK, GREY, PALE, WHITE = (0, 0, 0), (130, 130, 130), (236, 236, 236), (255, 255, 255)
LINE_COLOURS = BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK
# For boxes drawn among grey ones: without red-green vision, green and purple look grey too.
GROUP_COLOURS = BLUE, VERMILION, SKY, ORANGE, BLACK


def as_picture(image: ArrayLike, name: str = "image") -> Image.Image:
    """Return a grey or colour image as a new RGB picture; types but uint8 are stretched to fit."""
    pixels = channels_last(as_image(image, name), name)
    pixels = pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]
    if pixels.dtype != np.uint8:
        if not np.isfinite(pixels).all():
            raise InputError(f"{name} holds NaN or infinity")
        pixels = pixels.astype(np.float64)
        pixels = ((pixels - pixels.min()) / (np.ptp(pixels) or 1) * 255).astype(np.uint8)
    return Image.fromarray(pixels).convert("RGB")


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
