"""Selective search, from Uijlings et al. (2013)."""

import heapq
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from regionkit.reference.appearance import converted, texture_bins
from regionkit.reference.segmentation import felzenszwalb

Box = tuple[int, int, int, int]
WHOLE = 32767  # a histogram's shares are rounded down to this many parts


class Strategy(NamedTuple):
    """How to segment a photo and merge its regions.

    Attributes
    ----------
    color_space, k, histogram_space, texture
        As in `regionkit.Strategy`.
    similarities
        Some of the letters C, T, S and F, without weights.

    Examples
    --------
    >>> from regionkit.reference.proposals import Strategy
    >>> Strategy("lab", k=50).similarities
    'CTSF'
    """

    color_space: str = "hsv"
    k: int = 100
    similarities: str = "CTSF"
    histogram_space: str | None = None
    texture: str = "gaussian"


class Region(NamedTuple):
    """A set of pixels, summarised."""

    size: int
    box: Box
    colors: NDArray[Any]  # counts
    textures: NDArray[Any]


def selective_search(
    rgb: NDArray[Any],
    strategies: Sequence[Strategy] = (Strategy(),),
    min_side: int = 20,
    seed: int = 0,
) -> NDArray[np.int32]:
    """Run selective search in plain Python, as an oracle for the paper modes.

    Parameters
    ----------
    rgb
        (H, W, 3) bytes.
    strategies
        Each gives one hierarchy of regions.
    min_side
        No box is narrower.
    seed
        The seed of the random ranking.

    Returns
    -------
    ndarray
        (N, 4) int32: the distinct boxes of all regions, in the paper's random order.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.proposals import selective_search
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> [0, 0, 80, 60] in selective_search(image).tolist()
    True
    """
    random, ranked = np.random.RandomState(seed), []
    for strategy in strategies:
        boxes = hierarchy(rgb, strategy)
        for position, box in zip(range(len(boxes), 0, -1), boxes, strict=True):
            ranked.append((position * int(random.randint(2**32, dtype=np.uint32)), box))
    distinct = dict.fromkeys(box for _, box in sorted(ranked, key=lambda entry: entry[0]))
    kept = [(x1, y1, x2, y2) for x1, y1, x2, y2 in distinct if min(x2 - x1, y2 - y1) >= min_side]
    return np.array(kept, np.int32).reshape(-1, 4)


def hierarchy(rgb: NDArray[Any], strategy: Strategy) -> list[Box]:
    """Segment a photo, and merge its most similar neighbours until one region is left.

    Parameters
    ----------
    rgb
        (H, W, 3) bytes.
    strategy
        How to segment and merge.

    Returns
    -------
    list of tuple
        The boxes of the starting regions, and then that of each merge.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.proposals import Strategy, hierarchy
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> hierarchy(image, Strategy())[-1]
    (0, 0, 80, 60)
    """
    labels = felzenszwalb(converted(rgb, strategy.color_space), strategy.k, 0.8, strategy.k)
    image = converted(rgb, strategy.histogram_space or strategy.color_space)
    colors, textures = image.astype(int) * 25 // 256, texture_bins(image, strategy.texture)
    regions = []
    for label in range(labels.max() + 1):
        y, x = np.nonzero(labels == label)
        box = int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1
        regions.append(Region(len(x), box, counts(colors[y, x], 25), counts(textures[y, x], 10)))

    # Ties go to the border that holds the lowest pair of starting regions.
    borders: list[dict[int, tuple[int, int]]] = [{} for _ in regions]
    for first, second in (labels[:, :-1], labels[:, 1:]), (labels[:-1], labels[1:]):
        for a, b in zip(
            first[first != second].tolist(), second[first != second].tolist(), strict=True
        ):
            borders[a][b] = borders[b][a] = min(a, b), max(a, b)

    def entry(a: int, b: int) -> tuple[Any, ...]:
        alike = similarity(regions[a], regions[b], labels.size, strategy.similarities)
        return -np.float32(1 + alike), borders[a][b], a, b

    queue = sorted(entry(a, b) for a, others in enumerate(borders) for b in others if a < b)
    merged: set[int] = set()
    while queue:
        *_, a, b = heapq.heappop(queue)
        if a in merged or b in merged:
            continue
        merged |= {a, b}
        new = len(regions)
        regions.append(union(regions[a], regions[b]))
        borders.append({})
        for other in (borders[a].keys() | borders[b].keys()) - merged:
            lowest = min(borders[part][other] for part in (a, b) if other in borders[part])
            borders[new][other] = borders[other][new] = lowest
            heapq.heappush(queue, entry(new, other))
    return [region.box for region in regions]


def counts(bins: NDArray[Any], size: int) -> NDArray[Any]:
    """Return the histograms of each column, end to end."""
    return np.concatenate([np.bincount(column, minlength=size) for column in bins.T])


def union(a: Region, b: Region) -> Region:
    """Return the region with the pixels of both."""
    x1, y1, x2, y2 = zip(a.box, b.box, strict=True)
    box = min(x1), min(y1), max(x2), max(y2)
    return Region(a.size + b.size, box, a.colors + b.colors, a.textures + b.textures)


def similarity(a: Region, b: Region, pixels: int, letters: str) -> float:
    """Return the sum of the chosen similarities."""

    def intersection(first: NDArray[Any], second: NDArray[Any]) -> float:
        shares = np.minimum(first * WHOLE // first.sum(), second * WHOLE // second.sum())
        return float(shares.sum() / WHOLE)

    size, (x1, y1, x2, y2), *_ = union(a, b)
    terms = {
        "C": intersection(a.colors, b.colors),
        "T": intersection(a.textures, b.textures),
        "S": 1 - size / pixels,
        "F": 1 - ((x2 - x1) * (y2 - y1) - size) / pixels,
    }
    return sum(terms[letter] for letter in letters)
