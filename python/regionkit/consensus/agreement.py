"""`box_agreement`: how far several people's boxes agree."""

import math

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit._core import consensus as core
from regionkit.consensus.agreement_result import BoxAgreement
from regionkit.consensus.agreement_tables import (
    ClassAgreement,
    ImageAgreement,
    LabelConfusion,
    PairAgreement,
    PersonAgreement,
)
from regionkit.consensus.inputs import CrowdColumns, crowd_columns


def box_agreement(
    boxes: ArrayLike,
    images: ArrayLike,
    annotators: ArrayLike,
    labels: ArrayLike | None = None,
    seen: ArrayLike | None = None,
    iou: float = 0.5,
    *,
    empty_label: object = None,
    rotated: ArrayLike | None = None,
) -> BoxAgreement:
    """Measure how far people agree: Krippendorff's alpha, F1 and the confusion of labels.

    Boxes are matched into units, with at most one from each person. In a unit, each viewer of the
    image gave a label, or missed it. Alpha compares those values.

    Parameters
    ----------
    boxes
        (N, 4) rows of x1, y1, x2, y2, for a whole dataset.
    images, annotators, labels
        An id for each box: text or numbers.
    seen
        (image, annotator) pairs, to count the people who saw an image and drew nothing.
    iou
        Two boxes can match only if their IoU is at least this.
    empty_label, rotated
        As for `aggregate_boxes`.

    Returns
    -------
    BoxAgreement
        Alpha for all and for each image and class, F1 between people, and the confused labels.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 11], [50, 50, 60, 60], [50, 50, 60, 61], [0, 0, 9, 9]]
    >>> images, people = ["a", "a", "a", "a", "b"], ["ann", "bob", "ann", "bob", "ann"]
    >>> labels = ["cat", "cat", "dog", "dog", "cat"]
    >>> result = rk.box_agreement(boxes, images, people, labels, seen=[("b", "bob")])
    >>> round(result.alpha, 3), result.mean_alpha, result.f1
    (0.545, 0.5, 0.8)
    """
    if annotators is None:
        raise InputError("annotators must say who drew each box")
    crowd = crowd_columns(boxes, images, annotators, labels, seen, empty_label, rotated)
    return measure_agreement(crowd, iou)


def measure_agreement(crowd: CrowdColumns, iou: float, name: str = "iou") -> BoxAgreement:
    """Measure checked columns. `name` is what the caller calls `iou`."""
    if not (iou := real_number(iou, name, 0, 1)):
        raise InputError(f"{name} must be above 0")
    alpha, f1, images, classes, people, pairs, confusion = core.measure_agreement(crowd, iou)
    alphas = images[1][np.isfinite(images[1])]

    def ordered(columns: tuple[Array, ...], key: Array, *ids: Ids) -> list[Array]:
        """Sort a table by `key`, with NaN last, and turn its first columns into ids."""
        order = np.argsort(key, kind="stable")
        table = [column[order] for column in columns]
        for at, known in enumerate(ids):
            table[at] = Ids(table[at], known.names).values()
        return table

    return BoxAgreement(
        alpha=alpha,
        mean_alpha=float(alphas.mean()) if len(alphas) else math.nan,
        f1=f1,
        iou=iou,
        images=ImageAgreement(*ordered(images, images[1], crowd.images)),
        classes=ClassAgreement(*ordered(classes, -classes[1], crowd.labels)),
        annotators=PersonAgreement(*ordered(people, -people[1], crowd.people)),
        pairs=PairAgreement(*map(crowd.people.names.take, pairs[:2]), *pairs[2:]),
        confusion=LabelConfusion(*ordered(confusion, -confusion[2], crowd.labels, crowd.labels)),
    )
