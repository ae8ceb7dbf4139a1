"""How well ranked boxes cover annotated objects: recall, ABO, MABO and AR."""

from bisect import insort
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from regionkit import _core
from regionkit._arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._checks import listing, real_number, whole_number
from regionkit._results import Result
from regionkit._tables import Cell, Table

BUDGETS = (10, 100, 1000)
CURVE_COUNTS = [step * 10**power for power in range(6) for step in (1, 2, 3, 5, 7)]
EVERY_BOX = 2**62
LARGEST_COORDINATE = 2.0**31
WORST_IMAGES = 8


@dataclass(frozen=True, repr=False, eq=False)
class Coverage(Result):
    """The scores of each image's first `budget` boxes, or of all its boxes if that is None."""

    budget: int | None
    mean_boxes: float  # per image: some have fewer than the budget
    recall: float  # the share of objects whose best overlap reaches the IoU threshold
    abo: float  # the mean best overlap
    mabo: float  # the mean of each class's ABO
    ar: float  # recall averaged over every IoU threshold from 0.5 to 1


@dataclass(frozen=True, repr=False, eq=False)
class PoorImage(Result):
    """An image whose objects were covered badly, with the closest proposal to each."""

    name: str
    abo: float
    objects: Array
    closest: Array  # has no rows if the image has no proposals


@dataclass(frozen=True, repr=False, eq=False)
class RecallResult(Result):
    """Scores over all proposals; `at` has those of each budget, and `curve` of many more."""

    recall: float
    abo: float
    mabo: float
    ar: float
    mean_boxes: float
    num_images: int
    num_objects: int
    iou: float
    at: dict[int, Coverage] = field(repr=False)
    curve: list[Coverage] = field(repr=False)
    class_abo: dict[str, float] = field(repr=False)
    worst: list[PoorImage] = field(repr=False)
    skipped: list[str] = field(default_factory=list, repr=False)  # images left out on request

    def tables(self) -> list[Table]:
        """Return one table, with a row for each budget."""
        rows: list[list[Cell]] = [
            [str(s.budget or "all"), round(s.mean_boxes), s.recall, s.abo, s.mabo, s.ar]
            for s in (*self.at.values(), self.curve[-1])
        ]
        title = f"Proposals for {self.num_objects:,} objects in {self.num_images:,} images"
        columns = ["Budget", "Boxes", f"Recall at IoU {self.iou:g}", "ABO", "MABO", "AR"]
        note = f"Left out {len(self.skipped):,}: {listing(self.skipped)}" if self.skipped else ""
        return [Table(title, columns, rows, note, digits=4)]


class Attempt(NamedTuple):
    """One image's ranked proposals and its objects, both from `as_boxes`."""

    name: str
    ranked: Array
    objects: Array
    labels: Sequence[Hashable]


def proposal_recall(
    pred: Iterable[ArrayLike],
    truth: Iterable[ArrayLike],
    labels: Iterable[Iterable[Hashable]] | None = None,
    *,
    budgets: Iterable[int] = BUDGETS,
    iou: float = 0.5,
) -> RecallResult:
    """Score each image's proposals against its objects.

    `pred` has, per image, a `Proposals` or (N, 4) boxes, best first; `truth` has (M, 4) boxes; and
    `labels` has M classes, which only MABO needs. Each may be a generator. An object counts as
    found when its best overlap is at least `iou`.
    """
    return score_attempts(_attempts(pred, truth, labels), budgets, iou)


def score_attempts(attempts: Iterable[Attempt], budgets: Iterable[int], iou: float) -> RecallResult:
    """Score a stream of images, keeping only running sums."""
    iou = real_number(iou, "iou", 0.01, 1)
    budgets = sorted({whole_number(budget, "a budget", 1, 10**9) for budget in budgets})
    counts = np.array(sorted({*CURVE_COUNTS, *budgets, EVERY_BOX}), np.int64)
    boxes, found, area = np.zeros((3, len(counts)))
    class_sums: dict[Hashable, Array] = {}
    class_sizes: Counter[Hashable] = Counter()
    worst: list[PoorImage] = []
    num_images = 0
    for attempt in attempts:
        best = _core.recall.best_overlaps(attempt.ranked, attempt.objects, counts)
        num_images += 1
        boxes += np.minimum(counts, len(attempt.ranked))
        found += (best >= iou).sum(axis=0)
        area += np.maximum(2 * best - 1, 0).sum(axis=0)
        class_sizes.update(attempt.labels)
        for label, overlaps in zip(attempt.labels, best, strict=True):
            class_sums[label] = class_sums.get(label, 0) + overlaps
        if len(best):
            _note_if_poor(worst, attempt, float(best[:, -1].sum()) / len(best))
    if not (total := class_sizes.total()):
        raise ValueError("truth has no objects to find")

    class_abo = {label: class_sums[label] / class_sizes[label] for label in class_sums}
    abo, mabo = sum(class_sums.values()) / total, sum(class_abo.values()) / len(class_abo)
    columns = np.column_stack([boxes / num_images, found / total, abo, mabo, area / total])
    *limited, last = zip(counts.tolist(), columns.tolist(), strict=True)
    at = {count: Coverage(count, *scores) for count, scores in limited}
    whole = Coverage(None, *last[1])
    return RecallResult(
        *(whole.recall, whole.abo, whole.mabo, whole.ar, whole.mean_boxes, num_images, total, iou),
        at={budget: at[budget] for budget in budgets},
        curve=[*(point for point in at.values() if point.mean_boxes < whole.mean_boxes), whole],
        class_abo={str(label): float(class_abo[label][-1]) for label in sorted(class_abo, key=str)},
        worst=worst,
    )


def as_boxes(value: ArrayLike, name: str) -> Array:
    """Return `value` as (N, 4) float64 corners, each box with x1 <= x2 and y1 <= y2."""
    boxes = as_array(value, name)
    if boxes.shape == (0,):
        return np.empty((0, 4))
    if boxes.ndim != 2 or boxes.shape[1] != 4:
        raise ValueError(f"{name} must be one image's boxes, of shape (N, 4), not {boxes.shape}")
    boxes = as_buffer(boxes.astype(np.float64, copy=False))
    if not np.abs(boxes).max(initial=0) <= LARGEST_COORDINATE:
        raise ValueError(f"{name} has a coordinate that is NaN or beyond 2**31")
    backwards = (boxes[:, 2] < boxes[:, 0]) | (boxes[:, 3] < boxes[:, 1])
    if backwards.any():
        box = boxes[backwards.argmax()].tolist()
        raise ValueError(f"{name} has a box that ends before it starts: x1, y1, x2, y2 are {box}")
    return boxes


def _attempts(
    pred: Iterable[ArrayLike], truth: Iterable[ArrayLike], labels: Iterable[Any] | None
) -> Iterator[Attempt]:
    streams = (pred, truth) if labels is None else (pred, truth, labels)
    for image, entries in enumerate(zip_longest(*streams)):
        for name, entry in zip(("pred", "truth", "labels"), entries, strict=False):
            if entry is None:
                raise ValueError(f"{name} has no entry for image {image}")
        ranked = as_boxes(getattr(entries[0], "boxes", entries[0]), f"pred[{image}]")
        objects = as_boxes(entries[1], f"truth[{image}]")
        classes = ["object"] * len(objects) if labels is None else entries[2]
        # A tensor's elements hash by identity, so each would be a class of its own.
        classes = [label.item() if hasattr(label, "item") else label for label in classes]
        if len(classes) != len(objects):
            raise ValueError(f"labels[{image}] has {len(classes)} classes for {len(objects)} boxes")
        yield Attempt(str(image), ranked, objects, classes)


def _note_if_poor(worst: list[PoorImage], attempt: Attempt, abo: float) -> None:
    if len(worst) == WORST_IMAGES and abo >= worst[-1].abo:
        return
    name, ranked, objects, _ = attempt
    every_count = np.arange(1, len(ranked) + 1, dtype=np.int64)
    firsts = [
        _core.recall.best_overlaps(ranked, box[None], every_count).argmax()
        for box in (objects if len(ranked) else ())
    ]
    insort(worst, PoorImage(name, abo, objects.copy(), ranked[firsts]), key=lambda poor: poor.abo)
    del worst[WORST_IMAGES:]
