"""How well ranked boxes cover annotated objects: recall, ABO, MABO and AR."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.boxes import as_boxes
from regionkit._base.checks import real_number, whole_number
from regionkit._base.errors import InputError
from regionkit._base.worst import Worst
from regionkit._core import recall as core
from regionkit.proposals.recall_result import (
    SIZES,
    BudgetScores,
    PoorImage,
    RecallResult,
    SizeScores,
)

BUDGETS = (10, 100, 1000)
CURVE_COUNTS = [step * 10**power for power in range(6) for step in (1, 2, 3, 5, 7)]
ALL_BOXES = 2**62


class ImageBoxes(NamedTuple):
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

    Parameters
    ----------
    pred
        For each image, a `Proposals` or (N, 4) boxes, best first. It may be a generator, as may
        `truth` and `labels`.
    truth
        For each image, its objects' (M, 4) boxes.
    labels
        For each image, its objects' M classes. Only MABO needs them.
    budgets
        The numbers of proposals an image at which to score.
    iou
        An object counts as found when its best overlap is at least this.

    Returns
    -------
    RecallResult
        Recall, ABO, MABO and AR, over all proposals and at each budget.

    Examples
    --------
    >>> import regionkit as rk
    >>> pred = [[[0, 0, 10, 6], [0, 0, 10, 10]]]
    >>> result = rk.proposal_recall(pred, [[[0, 0, 10, 10]]], budgets=[1])
    >>> result.at[1].abo, result.abo
    (0.6, 1.0)
    """
    return score_images(_image_boxes(pred, truth, labels), budgets, iou)


def score_images(images: Iterable[ImageBoxes], budgets: Iterable[int], iou: float) -> RecallResult:
    """Score a stream of images, keeping only running sums."""
    iou = real_number(iou, "iou", 0.01, 1)
    budgets = sorted({whole_number(budget, "a budget", 1, 10**9) for budget in budgets})
    counts = sorted({*CURVE_COUNTS, *budgets, ALL_BOXES})
    sums = core.OverlapSums(counts, iou)
    classes: dict[Hashable, int] = {}
    worst: Worst[PoorImage] = Worst()
    num_images = 0
    for name, ranked, objects, labels in images:
        num_images += 1
        numbers = [classes.setdefault(label, len(classes)) for label in labels]
        overlap = sums.add(ranked, objects, numbers)
        if numbers and worst.admits(mean := overlap / len(numbers)):
            closest = ranked[sums.closest if len(ranked) else []]
            worst.add(mean, PoorImage(name, mean, objects.copy(), closest))
    if not classes:
        raise InputError("truth has no objects to find")

    overlaps, sizes = np.array(sums.class_overlaps), np.array(sums.class_sizes)
    num_objects, class_abo = int(sizes.sum()), overlaps / sizes[:, None]
    boxes = np.divide(sums.boxes, num_images)
    totals = np.array(sums.totals)  # by size and budget: objects, and sums of the three scores
    recall, abo, ar = totals.sum(0)[:, 1:].T / num_objects
    rows = np.column_stack([boxes, recall, abo, class_abo.mean(0), ar]).tolist()
    for row, of_budget in zip(rows, totals.swapaxes(0, 1).tolist(), strict=True):
        row.append(_by_size(of_budget))
    *limited, whole = (
        BudgetScores(count, *row) for count, row in zip([*counts[:-1], None], rows, strict=True)
    )
    at = dict(zip(counts, limited, strict=False))
    return RecallResult(
        recall=whole.recall,
        abo=whole.abo,
        mabo=whole.mabo,
        ar=whole.ar,
        mean_boxes=whole.mean_boxes,
        num_images=num_images,
        num_objects=num_objects,
        iou=iou,
        at={budget: at[budget] for budget in budgets},
        curve=[*(point for point in at.values() if point.mean_boxes < whole.mean_boxes), whole],
        class_abo=dict(sorted(zip(map(str, classes), class_abo[:, -1].tolist(), strict=True))),
        worst=list(worst),
        by_size=whole.by_size,
    )


def _by_size(totals: list[list[float]]) -> dict[str, SizeScores]:
    return {
        size: SizeScores(int(count), *(total / count for total in sums))
        for size, (count, *sums) in zip(SIZES, totals, strict=True)
        if count
    }


def _image_boxes(
    pred: Iterable[ArrayLike], truth: Iterable[ArrayLike], labels: Iterable[Any] | None
) -> Iterator[ImageBoxes]:
    streams = (pred, truth) if labels is None else (pred, truth, labels)
    for image, entries in enumerate(zip_longest(*streams)):
        for name, entry in zip(("pred", "truth", "labels"), entries, strict=False):
            if entry is None:
                raise InputError(f"{name} has no entry for image {image}")
        ranked = as_boxes(getattr(entries[0], "boxes", entries[0]), f"pred[{image}]")
        objects = as_boxes(entries[1], f"truth[{image}]")
        classes = ["object"] * len(objects) if labels is None else entries[2]
        # A tensor's elements hash by identity, so each would be a class of its own.
        classes = [label.item() if hasattr(label, "item") else label for label in classes]
        if len(classes) != len(objects):
            raise InputError(f"labels[{image}] has {len(classes)} classes for {len(objects)} boxes")
        yield ImageBoxes(str(image), ranked, objects, classes)
