"""The colour spaces and the texture measures of selective search."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from regionkit.reference.segmentation import blurred

SRGB_TO_XYZ = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]


def converted(rgb: NDArray[Any], space: str) -> NDArray[np.uint8]:
    """Convert RGB bytes to a colour space whose channels each span 0..255."""
    r, g, b = np.moveaxis(rgb.astype(float), 2, 0)
    value, chroma, total = rgb.max(axis=2), np.ptp(rgb, axis=2).astype(float), r + g + b
    turned = np.select([value == r, value == g], [g - b, b - r + 2 * chroma], r - g + 4 * chroma)
    circle = np.maximum(6 * chroma, 1)
    hue = 255 * (turned % circle) / circle
    intensity = (299 * r + 587 * g + 114 * b) / 1000
    channels = {
        "rgb": [r, g, b],
        "hsv": [hue, 255 * chroma / np.maximum(value, 1), value],
        "lab": _lab(rgb),
        "rgi": [255 * r / np.maximum(total, 1), 255 * g / np.maximum(total, 1), intensity],
        "opponent": [total / 3, (r - g + 255) / 2, (r + g - 2 * b + 510) / 4],
        "hue": [hue],
        "intensity": [intensity],
    }
    return np.asarray(np.floor(np.dstack(channels[space]) + 0.5), np.uint8)


def _lab(rgb: NDArray[Any]) -> list[NDArray[Any]]:
    """CIE Lab under D65, with linear light held to 12 bits."""
    v = rgb / 255
    light = np.rint(4095 * np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4))
    matrix = np.rint(4096 * (SRGB_TO_XYZ / np.sum(SRGB_TO_XYZ, axis=1, keepdims=True)))
    t = np.floor(light @ matrix.T / 4096 + 0.5) / 4095
    f = np.where(t > (6 / 29) ** 3, np.cbrt(t), t * 841 / 108 + 4 / 29)
    x, y, z = np.moveaxis(np.rint(65536 * f) / 65536, 2, 0)
    return [(116 * y - 16) * 2.55, 500 * (x - y) + 128, 200 * (y - z) + 128]


def texture_bins(image: NDArray[Any], texture: str) -> NDArray[Any]:
    """Return each pixel's texture responses, as bins from 0 to 9."""
    height, width = image.shape[:2]
    source = blurred(image, 1) if texture == "gaussian" else image
    padded = np.pad(source, [(1, 1), (1, 1), (0, 0)], "edge")
    at = {(dy, dx): padded[1 + dy :, 1 + dx :][:height, :width] for dy, dx in RING}
    if texture == "gaussian":
        across, down = (at[0, 1] - at[0, -1]) / 2, (at[1, 0] - at[-1, 0]) / 2
        derivatives = [across * np.cos(a) + down * np.sin(a) for a in np.arange(8) * np.pi / 4]
        return np.asarray(np.clip(np.dstack(derivatives) // 4, 0, 9), int)
    brighter = np.array([neighbour >= image for neighbour in at.values()])
    changes = (brighter != np.roll(brighter, 1, axis=0)).sum(axis=0)
    return np.where(changes <= 2, brighter.sum(axis=0), 9)
