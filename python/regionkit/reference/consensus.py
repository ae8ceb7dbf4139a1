"""Consensus of one image's boxes, in plain Python."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from statistics import fmean, median
from typing import TypeAlias, TypeVar

Box: TypeAlias = Sequence[float]
AnyBox = TypeVar("AnyBox", bound=Box)
Group: TypeAlias = list[int]
FUSIONS: dict[str, Callable[[Iterable[float]], float]] = {"median": median, "mean": fmean}


def aggregate_boxes(boxes: Iterable[Box], fusion: str = "median") -> list[list[float]]:
    """Cluster corners within each set of linked boxes, and fuse each group edge by edge.

    Parameters
    ----------
    boxes
        One image's rows of x1, y1, x2, y2.
    fusion
        "median" or "mean".

    Returns
    -------
    list
        One box for each group.

    Examples
    --------
    >>> from regionkit.reference.consensus import aggregate_boxes
    >>> aggregate_boxes([[0, 0, 10, 10], [0, 0, 12, 12]])
    [[0.0, 0.0, 11.0, 11.0]]
    """
    fuse = FUSIONS[fusion]
    upright = [(min(a, c), min(b, d), max(a, c), max(b, d)) for a, b, c, d in boxes]
    usable = sorted(box for box in upright if box[0] < box[2] and box[1] < box[3])
    return [
        [fuse(linked[i][edge] for i in group) for edge in range(4)]
        for linked in linked_sets(usable)
        for group in cluster_corners(linked)
    ]


def iou(a: Box, b: Box) -> float:
    """Return the area that two boxes share, over the area that they cover."""
    shared = max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
    return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared)


def linked_sets(boxes: Sequence[AnyBox]) -> list[list[AnyBox]]:
    """Split boxes into the sets that chains of IoU above 0.3 link."""
    names = list(range(len(boxes)))
    for i, j in combinations(range(len(boxes)), 2):
        if iou(boxes[i], boxes[j]) > 0.3:
            names = [names[i] if name == names[j] else name for name in names]
    return [[boxes[i] for i in group] for group in _classes(names)]


def cluster_corners(boxes: Sequence[Box]) -> list[Group]:
    """Group the boxes that share both corner clusters, for the least k with the best score."""
    upper_left = ward([box[:2] for box in boxes])
    lower_right = ward([box[2:] for box in boxes])
    partitions = [
        _classes(zip(first, second, strict=True))
        for first, second in zip(upper_left, lower_right, strict=True)
    ]
    scores = [size_aware_iou(boxes, groups) for groups in partitions]
    return next(p for p, s in zip(partitions, scores, strict=True) if s > max(scores) - 1e-9)


def size_aware_iou(boxes: Sequence[Box], groups: list[Group]) -> float:
    """Sum, over groups, the size less one times the mean pairwise IoU."""
    return sum(
        (len(group) - 1) * fmean(iou(boxes[i], boxes[j]) for i, j in combinations(group, 2))
        for group in groups
        if len(group) > 1
    )


def ward(points: Sequence[Sequence[float]]) -> list[list[int]]:
    """Return each point's cluster for k = 1, 2 ... by always making the cheapest merge."""

    def cost(pair: tuple[Group, Group]) -> float:
        a, b = pair
        dx, dy = (fmean(points[i][d] for i in a) - fmean(points[i][d] for i in b) for d in (0, 1))
        return len(a) * len(b) / (len(a) + len(b)) * (dx * dx + dy * dy)

    levels = [list(range(len(points)))]
    for _ in points[1:]:
        a, b = min(combinations(_classes(levels[0]), 2), key=cost)
        levels.insert(0, [a[0] if name == b[0] else name for name in levels[0]])
    return levels


def _classes(names: Iterable[Hashable]) -> list[Group]:
    """List the positions of each name."""
    classes = defaultdict(list)
    for position, name in enumerate(names):
        classes[name].append(position)
    return list(classes.values())
