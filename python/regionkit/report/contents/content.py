"""The parts of a report, whatever its kind of result."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from regionkit._base.arrays import Array
from regionkit._base.tables import Table
from regionkit.report.box_pictures import PANEL_SIZE

Captioned: TypeAlias = tuple[Image.Image, str]
PhotoFinder: TypeAlias = Callable[[str], Image.Image | None]


class Content(NamedTuple):
    """What a page shows. Only the first few pictures are ever drawn."""

    title: str
    tables: list[Table]
    protocol: Mapping[str, object]
    plots: Iterable[str]
    pictures: Iterator[Captioned]


def overview(mask: Array) -> Array:
    """Thin a mask to about the size of a panel; of a volume, take the middle slice."""
    while mask.ndim > 2:
        mask = mask[len(mask) // 2]
    step = max([PANEL_SIZE, *mask.shape]) // PANEL_SIZE
    return np.atleast_2d(mask)[::step, ::step]
