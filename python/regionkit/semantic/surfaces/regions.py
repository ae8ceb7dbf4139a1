"""Regions: named sets of classes that are scored as one, and may overlap."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError, InputTypeError

# From a region's name to its class or classes.
Regions: TypeAlias = Mapping[str, int | Iterable[int]]

NO_REGION, VOID_REGION = -1, -2  # as in cpp/regionkit/surfaces/regions.hpp


def checked_regions(regions: Regions, num_classes: int) -> dict[str, tuple[int, ...]]:
    """Return each region's classes, sorted."""
    if not isinstance(regions, Mapping):
        raise InputTypeError("regions must map names to classes, as in {'tumour': [1, 2]}")
    checked = {}
    for name, classes in regions.items():
        listed = np.ravel(list(classes) if isinstance(classes, Iterable) else classes).tolist()
        if not listed:
            raise InputError(f"the region {name!r} has no classes")
        what = f"a class of the region {name!r}"
        checked[str(name)] = tuple(
            sorted({whole_number(c, what, 0, num_classes - 1) for c in listed})
        )
    if not checked:
        raise InputError("regions is empty")
    return checked


def member_table(
    codes: Mapping[int, int], regions: Sequence[Iterable[int]], void_codes: Iterable[int] = ()
) -> Array:
    """Return the core's look-up: a row (stored value, region) for each region of each value.

    `codes` gives the class of each stored value that is valid.
    """
    owners = defaultdict(list)
    for region, classes in enumerate(regions):
        for label in classes:
            owners[label].append(region)
    owners.update(dict.fromkeys(void_codes, [VOID_REGION]))  # noqa: RUF024
    rows = [(value, r) for value in sorted(codes) for r in owners.get(codes[value], [NO_REGION])]
    return np.array(rows, np.int64)
