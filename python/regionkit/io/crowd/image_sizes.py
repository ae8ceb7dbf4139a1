"""Boxes on one image that were drawn at different sizes of it, or in different units."""

from dataclasses import replace

import numpy as np

from regionkit._base.errors import InputError
from regionkit.consensus.columns import are_fractions
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.details import size_details
from regionkit.io.crowd.units import scales


def settle_sizes(crowd: Crowd, rescale: bool) -> Crowd:
    """Refuse an image with two sizes, or scale its boxes to the largest."""
    if (sizes := crowd.image_sizes) is None:
        return crowd
    rows = np.flatnonzero((sizes[:, 0] > 0) & (sizes[:, 1] > 0))
    images, given = crowd.images.codes[rows], sizes[rows]
    chosen = np.full((len(crowd.images.names), 2), np.nan)
    chosen[images] = given
    if np.array_equal(chosen[images], given):
        return crowd
    order = np.lexsort((given[:, 0], given.prod(axis=1)))
    chosen[images[order]] = given[order]  # the last, and so the largest, stays
    differs = (chosen[images] != given).any(axis=1)
    if not rescale:
        image = images[differs][0]
        one, other = ("{:g}x{:g}".format(*size) for size in (given[differs][0], chosen[image]))
        raise InputError(
            f"image {crowd.images.names[image]} is {one} for some boxes, and {other} for others. "
            "If it is one picture, --rescale (rescale) scales every box to the larger size"
        )
    factors = np.ones_like(sizes)
    factors[rows] = chosen[images] / given
    changed = np.unique(images[differs])
    details = size_details(zip(crowd.images.names[changed], chosen[changed].tolist(), strict=True))
    return replace(
        crowd,
        boxes=crowd.boxes * np.tile(factors, 2),
        rotated=None if crowd.rotated is None else crowd.rotated * factors[:, None],
        image_sizes=chosen[crowd.images.codes],
        image_details={n: d | details.get(n, {}) for n, d in crowd.image_details.items()},
    )


def settle_units(crowd: Crowd, files: list[Crowd], has_photos: bool) -> Crowd:
    """Turn fractions into pixels: all if some of the combined `files` have pixels, or YOLO's."""
    counts = [len(file.boxes) for file in files]
    is_yolo = [any("yolo" in entry for entry in file.label_details.values()) for file in files]
    # A file with nothing but the box 0, 0, 1, 1 says "nothing here", in pixels.
    in_fractions = [
        yolo or (are_fractions(file.boxes) and bool((file.boxes % 1).any()))
        for file, yolo in zip(files, is_yolo, strict=True)
    ]
    rows = np.flatnonzero(np.repeat(in_fractions, counts))
    if not len(rows) or (are_fractions(crowd.boxes) and not (has_photos and any(is_yolo))):
        return crowd
    boxes = crowd.boxes.copy()
    reason = "turning fractions into pixels"
    boxes[rows] *= scales(crowd.images.take(rows), crowd.image_details, reason)
    return replace(crowd, boxes=boxes)
