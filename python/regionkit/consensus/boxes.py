"""`aggregate_boxes`: several people's boxes in, one set out."""

from typing import Any, Literal, TypeAlias

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import one_of, real_number
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids, with_shared_names
from regionkit._core import consensus as core
from regionkit.consensus.columns import box_column, id_column, rotated_column, viewing_columns
from regionkit.consensus.gold import corrected, fit_gold
from regionkit.consensus.result import Annotators, Consensus, GoldScore, Groups, Review
from regionkit.consensus.stand_ins import emptied, find_stand_ins, repeated_in

Grouping: TypeAlias = Literal["overlap", "corners"]
Fusion: TypeAlias = Literal["weighted", "median", "mean"]
GROUPINGS, FUSIONS = core.Grouping.__members__, core.Fusion.__members__
NO_IDS = Ids(np.zeros(0, np.int32), np.zeros(0, object))


def aggregate_boxes(
    boxes: ArrayLike,
    images: ArrayLike | None = None,
    annotators: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    seen: ArrayLike | None = None,
    *,
    grouping: Grouping | None = None,
    fusion: Fusion | None = None,
    min_support: float | None = None,
    iou: float = 0.3,
    per_class: bool = False,
    empty_label: object = None,
    rotated: ArrayLike | None = None,
    gold: ArrayLike | None = None,
    gold_images: ArrayLike | None = None,
) -> Consensus:
    """Merge the boxes that several people drew into one box for each object.

    With `annotators`, each person has one vote, their precision, bias and label accuracy are
    learnt, and groups that few viewers drew are dropped. Without, this is plain corner clustering,
    which drops none.

    Parameters
    ----------
    boxes
        (N, 4) rows of x1, y1, x2, y2, for a whole dataset. Swapped corners are put right, and
        boxes without area are left out.
    images, annotators, labels
        An id for each box: text or numbers. Without `images`, all boxes are on one image.
    seen
        (image, annotator) pairs, to count the people who saw an image and drew nothing.
    grouping
        "overlap" (the default with annotators, which it needs) or "corners".
    fusion
        "weighted" (the default with annotators, which it needs), "median" or "mean".
    min_support
        Keep exactly the groups that this share of the viewers drew; 0 keeps all. By default, a
        group is kept if its confidence is a third, or if half of the viewers, and at least two,
        drew it.
    iou
        Boxes can show one object only if their IoU is above this.
    per_class
        Merge only boxes with the same label, so that there is no vote on labels.
    empty_label
        The label of boxes that stand for "nothing here", which count as empty viewings. By default
        the usual such boxes are recognised; "" says that there are none.
    rotated
        (N, 4, 2) corners of the rotated rectangles that `boxes` were put around, and NaN for an
        upright box. Two such rectangles show one object only if they themselves overlap.
    gold, gold_images
        All the true boxes of a few images. They score the consensus, and correct a shared bias.

    Returns
    -------
    Consensus
        The merged boxes, with the dropped groups, a ranking of the people and the disputed images.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 10], [50, 50, 60, 60], [0, 0, 10, 10]]
    >>> result = rk.aggregate_boxes(boxes, annotators=["ann", "bob", "bob", "cy"])
    >>> result.boxes.tolist(), result.votes.tolist()
    ([[0.0, 0.0, 10.0, 10.0]], [3])
    """
    boxes = box_column(boxes, "boxes")
    grouping, fusion = _choose_method(grouping, fusion, annotators is not None)
    if min_support is not None:
        min_support = real_number(min_support, "min_support", 0, 1)
    iou = real_number(iou, "iou", 0, 1)
    if gold_images is not None if gold is None else (gold_images is None) != (images is None):
        raise InputError("gold_images goes with gold, when the boxes have images")

    image_ids = _image_column(images, "images", len(boxes))
    people = label_ids = seen_images = seen_people = NO_IDS
    if annotators is not None:
        people = id_column(annotators, "annotators", len(boxes)).complete("annotators")
    if labels is not None:
        label_ids = id_column(labels, "labels", len(boxes))
    if seen is not None:
        if images is None or annotators is None:
            raise InputError("seen needs both images and annotators")
        seen_images, seen_people = viewing_columns(seen)
        image_ids, seen_images = with_shared_names([image_ids, seen_images], "images with seen")
        people, seen_people = with_shared_names([people, seen_people], "annotators with seen")

    stand_ins = find_stand_ins(boxes, image_ids, people, label_ids, empty_label)

    kept, dropped, ranking, review, left_out, repeats = core.aggregate(
        emptied(boxes, stand_ins),
        rotated_column(rotated, len(boxes)),
        image_ids.codes,
        people.codes,
        label_ids.codes if len(label_ids.names) else NO_IDS.codes,
        seen_images.codes,
        seen_people.codes,
        image_ids.names,
        len(people.names),
        len(label_ids.names),
        GROUPINGS[grouping],
        iou,
        bool(per_class),
        FUSIONS[fusion],
        min_support,
    )
    score = None
    if gold is not None:
        gold = box_column(gold, "gold")
        gold = emptied(gold, repeated_in(gold, boxes[stand_ins]))
        score = _score_on_gold(kept[0], Ids(kept[1], image_ids.names), gold, gold_images)
        for fused in kept[0], dropped[0]:
            fused[:] = corrected(fused, score.offsets)

    def named(fused: Array, image: Array, label: Array, *scores: Array) -> dict[str, Any]:
        columns = fused, image_ids.names.take(image), Ids(label, label_ids.names).values(), *scores
        return dict(zip(Groups.__match_args__, columns, strict=True))

    return Consensus(
        **named(*kept),
        dropped=Groups(**named(*dropped)),
        annotators=(
            None if annotators is None else Annotators(people.names.take(ranking[0]), *ranking[1:])
        ),
        review=Review(image_ids.names.take(review[0]), *review[1:]),
        gold=score,
        left_out=left_out,
        stand_ins=len(stand_ins),
        repeats=repeats,
        grouping=grouping,
        fusion=fusion,
        min_support=min_support,
        iou=iou,
        per_class=bool(per_class),
    )


def _choose_method(
    grouping: Grouping | None, fusion: Fusion | None, has_annotators: bool
) -> tuple[Grouping, Fusion]:
    if grouping is None:
        grouping = "overlap" if has_annotators else "corners"
    if fusion is None:
        fusion = "weighted" if has_annotators else "median"
    one_of(grouping, "grouping", GROUPINGS)
    one_of(fusion, "fusion", FUSIONS)
    if not has_annotators and (grouping == "overlap" or fusion == "weighted"):
        raise InputError("grouping='overlap' and fusion='weighted' need annotators")
    return grouping, fusion


def _image_column(images: ArrayLike | None, name: str, rows: int) -> Ids:
    if images is None:
        return Ids(np.zeros(rows, np.int32), np.zeros(1, np.int64))
    return id_column(images, name, rows).complete(name)


def _score_on_gold(
    boxes: Array, images: Ids, gold: Array, gold_images: ArrayLike | None
) -> GoldScore:
    """Gold boxes on images that the crowd never saw say nothing about it."""
    everything = Ids(np.arange(len(images.names), dtype=np.int32), images.names)
    columns = [everything, _image_column(gold_images, "gold_images", len(gold))]
    known, golden = with_shared_names(columns, "images with gold_images")
    seen = np.isin(golden.codes, known.codes)
    return fit_gold(boxes, known.codes[images.codes], gold[seen], golden.codes[seen])
