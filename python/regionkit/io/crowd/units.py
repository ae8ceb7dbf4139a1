"""Boxes in pixels, and in fractions of their image's size."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids


def scales(images: Ids, details: Mapping[str, Mapping[str, Any]], reason: str) -> Array:
    """Return the width, height, width and height of each row's image, which `reason` needs."""
    known = (details.get(str(name), {}) for name in images.names)
    sides = [[entry.get(side) or 0 for side in ("width", "height")] for entry in known]
    sizes = np.array(sides, np.float64).reshape(-1, 2)[images.codes]
    if len(lacking := np.unique(images.codes[~(sizes > 0).all(axis=1)])):
        raise InputError(
            f"{reason} needs the size of {listing(images.names[lacking], 3)}. "
            "Give a folder that holds these photos with --photos (photos)"
        )
    return np.tile(sizes, 2)
