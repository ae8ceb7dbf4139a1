"""The `selective_search` package."""

import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, TypeVar

from regionkit import proposals
from regionkit._base.arrays import ArrayLike
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError

__all__ = ["box_filter", "selective_search"]

Box = TypeVar("Box", bound=Sequence[float])
MODES = ("single", "fast", "quality")
SPACES = {"HSV": "hsv", "Lab": "lab", "I": "intensity", "rgb": "rgb", "rgI": "rgi", "H": "hue"}


def selective_search(
    img: ArrayLike, mode: str | Mapping[str, Iterable[Any]] = "single", random_sort: bool = False
) -> list[tuple[int, ...]]:
    """Propose boxes, as the `selective_search` package does.

    Parameters
    ----------
    img
        An RGB image.
    mode
        "single", "fast", "quality", or a dict of "colors", "ks" and "sims".
    random_sort
        Use the paper's random order, which `random.seed` fixes.

    Returns
    -------
    list of tuple
        (x1, y1, x2, y2) boxes, best first unless `random_sort`.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.dropin.selective_search import selective_search
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> (0, 0, 80, 60) in selective_search(image)
    True
    """
    chosen = _strategies(mode) if isinstance(mode, Mapping) else one_of(mode, "mode", MODES)
    options: dict[str, Any] = {}
    if random_sort:  # `random.seed` governs the order, as it does in the package
        options = {"min_side": 1, "ranking": "random", "seed": random.getrandbits(32)}
    found = proposals.selective_search(img, chosen, **options)
    return list(zip(*found.boxes.T.tolist(), strict=True))


def box_filter(
    boxes: Iterable[Box],
    min_size: float = 20,
    max_ratio: float | None = None,
    topN: int | None = None,
) -> list[Box]:
    """Keep the boxes of a usable size and shape.

    Parameters
    ----------
    boxes
        (x1, y1, x2, y2) boxes.
    min_size
        No side is shorter.
    max_ratio
        No box is more than this many times longer than it is wide.
    topN
        Keep only the first so many.

    Returns
    -------
    list
        The boxes that remain, in their order.

    Examples
    --------
    >>> from regionkit.dropin.selective_search import box_filter
    >>> box_filter([(0, 0, 5, 40), (0, 0, 30, 40)])
    [(0, 0, 30, 40)]
    """

    def fits(box: Box) -> bool:
        short, long = sorted((box[2] - box[0], box[3] - box[1]))
        return short >= min_size and not (max_ratio and long / short > max_ratio)

    return list(filter(fits, boxes))[: topN or None]


def _strategies(mode: Mapping[str, Iterable[Any]]) -> list[proposals.Strategy]:
    if mode.keys() != {"colors", "ks", "sims"}:
        raise InputError(f"mode must have the keys 'colors', 'ks' and 'sims', not {list(mode)}")
    return [
        proposals.Strategy(
            SPACES[one_of(color, "a color", SPACES)], k, sims, texture="lbp", min_size=100
        )
        for color, k, sims in product(mode["colors"], mode["ks"], mode["sims"])
    ]
