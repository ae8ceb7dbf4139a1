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
SPACES = {"HSV": "hsv", "Lab": "lab", "I": "intensity", "rgb": "rgb", "rgI": "rgi", "H": "hue"}


def selective_search(
    img: ArrayLike, mode: str | Mapping[str, Iterable[Any]] = "single", random_sort: bool = False
) -> list[tuple[int, ...]]:
    """Return (x1, y1, x2, y2) boxes, best first, or in the paper's order if `random_sort`.

    `mode` is "single", "fast", "quality", or a dict of "colors", "ks" and "sims".
    """
    recipe = (
        _strategies(mode)
        if isinstance(mode, Mapping)
        else one_of(mode, "mode", ("single", "fast", "quality"))
    )
    if random_sort:  # `random.seed` governs the order, as it does in the package
        found = proposals.selective_search(
            img, recipe, min_side=1, ranking="random", seed=random.getrandbits(32)
        )
    else:
        found = proposals.selective_search(img, recipe)
    return list(zip(*found.boxes.T.tolist(), strict=True))


def box_filter(
    boxes: Iterable[Box],
    min_size: float = 20,
    max_ratio: float | None = None,
    topN: int | None = None,
) -> list[Box]:
    """Keep the first `topN` boxes with no side under `min_size` and no aspect over `max_ratio`."""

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
