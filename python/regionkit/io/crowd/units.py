"""Boxes in pixels, and in fractions of their image's size."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit.io.crowd.details import Details


def stated_sizes(images: Ids, details: Details) -> Array:
    """Return the width and height of each row's image, or NaN. Tools write 0 or 1 for unknown."""
    known = (details.get(str(name), {}) for name in images.names)
    sides = [[entry.get(side) or 0 for side in ("width", "height")] for entry in known]
    sizes = np.array(sides, np.float64).reshape(-1, 2)
    sizes[(sizes.min(axis=1) <= 0) | (sizes.max(axis=1) <= 1)] = np.nan
    return np.asarray(sizes[images.codes])


def scales(images: Ids, details: Details, reason: str) -> Array:
    """Return the width, height, width and height of each row's image, which `reason` needs."""
    sizes = stated_sizes(images, details)
    if len(lacking := np.unique(images.codes[np.isnan(sizes).any(axis=1)])):
        raise InputError(
            f"{reason} needs the size of {listing(images.names[lacking], 3)}. "
            "Give a folder that holds these photos with --photos (photos)"
        )
    return np.tile(sizes, 2)
