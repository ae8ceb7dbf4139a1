"""The strategies and the ranking behind each mode of selective search."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import cycle, islice, product
from typing import Literal, NamedTuple

from regionkit._base.checks import one_of
from regionkit._base.errors import InputTypeError
from regionkit._core import proposals as core
from regionkit.proposals.strategy import Strategy, compiled

# Colour spaces, values of k and similarities, from Uijlings et al. (2013).
PAPER = {
    "paper-single": (["hsv"], [100], ["CTSF"]),
    "paper-fast": (["hsv", "lab"], [50, 100], ["CTSF", "TSF"]),
    "paper-quality": (
        ["hsv", "lab", "rgi", "hue", "intensity"],
        [50, 100, 150, 300],
        ["CTSF", "TSF", "F", "S"],
    ),
}
MODES = ("single", "fast", "quality", *PAPER)
DENSITIES = {"single": 1000, "fast": 4000, "quality": 20000}

# Variety finds more objects than resolution does, so most segmentations are of small copies.
# Each row has a shrink, the values of k, a min_size and the colour spaces.
FAST = [
    (5.5, [70], 5, "lab hsv"),
    (4, [85], 6, "rgi rgb"),
    (3, [110], 8, "hsv opponent rgi"),
    (2, [130], 15, "lab hsv rgi"),
    (1, [190], 30, "opponent"),
]
# `quality` runs those of `fast`, and then these.
QUALITY = [
    (4.5, [50, 120], 5, "lab hsv rgi rgb"),
    (3.3, [80], 8, "rgb hsv opponent rgi lab hue"),
    (2.4, [90, 200], 14, "lab hsv rgb opponent intensity"),
    (1.5, [150], 22, "opponent hsv rgi lab"),
    (1, [200], 30, "hsv lab rgi"),
]
# Each segmentation is merged with the next few of these similarities, in rotation.
FAST_MERGES = ["C+0.5S+F", "0.5S+F+B", "C+0.3S+4F+2B", "C+S+2B", "C+0.5S+F+3B"]
QUALITY_MERGES = [*FAST_MERGES, "C+3S+8F", "3S+B", "0.3S+6F+B"]
MERGES_PER_SEGMENTATION = 3
# Colour distances are larger in some spaces than in others, so k is scaled to match.
K_SCALES = {
    "rgb": 1,
    "hsv": 1.2,
    "lab": 0.5,
    "rgi": 0.6,
    "opponent": 0.5,
    "hue": 0.7,
    "intensity": 0.6,
}


class Mode(NamedTuple):
    """A mode's strategies, also as the core takes them, and how their boxes are ranked."""

    strategies: Sequence[Strategy]
    rounds: Sequence[Sequence[core.Strategy]]  # each round's boxes come before the next one's
    ranking: Literal["fitted", "random"]
    densities: Sequence[int]  # the most boxes for each 512 x 512 pixels, after each round


def resolve_mode(mode: str | Iterable[Strategy]) -> Mode:
    """Return the mode that has this name, or that runs this list of strategies."""
    if isinstance(mode, str):
        return _named_mode(one_of(mode, "mode", MODES))
    strategies = list(mode) if isinstance(mode, Iterable) else []
    if not strategies or not all(isinstance(strategy, Strategy) for strategy in strategies):
        raise InputTypeError(f"mode must be a name or a list of one or more Strategy, not {mode!r}")
    return Mode(strategies, [list(map(compiled, strategies))], "fitted", [DENSITIES["quality"]])


@cache
def _named_mode(mode: str) -> Mode:
    if mode in PAPER:
        strategies = [Strategy(*choice) for choice in product(*PAPER[mode])]
        return resolve_mode(strategies)._replace(ranking="random")
    if mode == "single":
        strategies = [Strategy("hsv", 100, "C+S+F+B", min_size=50, connectivity=4)]
    elif mode == "fast":
        strategies = _expand(FAST, FAST_MERGES)
    else:
        fast, more = _named_mode("fast"), resolve_mode(_expand(QUALITY, QUALITY_MERGES))
        return more._replace(
            strategies=[*fast.strategies, *more.strategies],
            rounds=[*fast.rounds, *more.rounds],
            densities=[*fast.densities, *more.densities],
        )
    return resolve_mode(strategies)._replace(densities=[DENSITIES[mode]])


def _expand(
    rows: Sequence[tuple[float, list[int], int, str]], similarities: list[str]
) -> list[Strategy]:
    merges = cycle(similarities)
    return [
        Strategy(
            space,
            round(k * K_SCALES[space]),
            merge,
            sigma=0.5,
            min_size=min_size,
            connectivity=4,
            shrink=shrink,
        )
        for shrink, ks, min_size, spaces in rows
        for space, k in product(spaces.split(), ks)
        for merge in islice(merges, MERGES_PER_SEGMENTATION)
    ]
