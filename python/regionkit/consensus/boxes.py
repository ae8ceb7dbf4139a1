"""`aggregate_boxes`: several people's boxes in, one set out."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import one_of, real_number
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit._core import consensus as core
from regionkit.consensus.agreement import measure_agreement
from regionkit.consensus.gold import corrected, fit_gold
from regionkit.consensus.gold_boxes import gold_boxes, score_people
from regionkit.consensus.groups import Groups
from regionkit.consensus.inputs import crowd_columns
from regionkit.consensus.rankings import Annotators, Review
from regionkit.consensus.result import Consensus
from regionkit.consensus.scored import fuse_scored

Grouping: TypeAlias = Literal["overlap", "corners"]
Fusion: TypeAlias = Literal["weighted", "median", "mean"]
GROUPINGS, FUSIONS = core.Grouping.__members__, core.Fusion.__members__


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
    iou: float | None = None,
    per_class: bool = False,
    empty_label: object = None,
    rotated: ArrayLike | None = None,
    gold: ArrayLike | None = None,
    gold_images: ArrayLike | None = None,
    gold_labels: ArrayLike | None = None,
    agreement_iou: float | None = None,
    scores: ArrayLike | None = None,
    weights: Mapping[Any, float] | None = None,
    min_score: float | None = None,
    min_confidence: float | None = None,
) -> Consensus:
    """Merge the boxes that several people drew into one box for each object.

    With `annotators`, each person has one vote, their precision, bias and label accuracy are
    learnt, and groups that few viewers drew are dropped. Without, this is plain corner clustering,
    which drops none. With `scores`, it is weighted boxes fusion of detectors' boxes.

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
        Boxes can show one object only if their IoU is above this: 0.3, or 0.55 with `scores`.
    per_class
        Merge only boxes with the same label, so that there is no vote on labels.
    empty_label
        The label of boxes that stand for "nothing here", which count as empty viewings. By default
        the usual such boxes are recognised; "" says that there are none.
    rotated
        (N, 4, 2) corners of the rotated rectangles that `boxes` were put around, and NaN for an
        upright box. Two such rectangles show one object only if they themselves overlap.
    gold, gold_images, gold_labels
        All the true boxes of a few images. They score the consensus and each person, and correct
        a shared bias.
    agreement_iou
        Also measure the crowd's agreement at this IoU, as `box_agreement` does.
    scores
        A detector's confidence in each box. `annotators` are then the models, each of which ran on
        every image unless `seen` is given. Two labels are never merged.
    weights
        With `scores`: maps models to their weights. The others weigh 1.
    min_score, min_confidence
        With `scores`: leave out the boxes, and drop the fused boxes, that score less than these.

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
    crowd = crowd_columns(boxes, images, annotators, labels, seen, empty_label, rotated)
    if min_support is not None:
        min_support = real_number(min_support, "min_support", 0, 1)
    iou = real_number((0.3 if scores is None else 0.55) if iou is None else iou, "iou", 0, 1)
    truth = gold_boxes(crowd, gold, gold_images, gold_labels, has_images=images is not None)
    if agreement_iou is not None and annotators is None:
        raise InputError("agreement_iou needs annotators")

    if scores is None:
        _refuse("needs scores", weights=weights, min_score=min_score, min_confidence=min_confidence)
        grouping, fusion = _choose_method(grouping, fusion, annotators is not None)
        parts = core.aggregate(
            crowd, GROUPINGS[grouping], iou, bool(per_class), FUSIONS[fusion], min_support
        )
    else:
        _refuse(
            "does not go with scores", grouping=grouping, fusion=fusion, agreement_iou=agreement_iou
        )
        parts = fuse_scored(crowd, scores, weights, iou, min_score, min_support, min_confidence)
    kept, dropped, ranking, review, left_out, repeats = parts

    score = people = None
    if truth is not None:
        score = fit_gold(kept[0], kept[1], truth.boxes, truth.images)
        for fused in kept[0], dropped[0]:
            fused[:] = corrected(fused, score.offsets)
    if annotators is not None and scores is None:
        on_gold = () if truth is None else score_people(crowd, truth)
        names = crowd.people.names.take(ranking[0])
        people = Annotators(names, *ranking[1:], *(column[ranking[0]] for column in on_gold))

    def named(fused: Array, image: Array, label: Array, *others: Array) -> dict[str, Any]:
        ids = crowd.images.names.take(image), Ids(label, crowd.labels.names).values()
        return dict(zip(Groups.__match_args__, (fused, *ids, *others), strict=True))

    image, dispute, viewers, kept_count, dropped_count, close_calls = review
    needs_viewer = ((close_calls > 0) | (viewers < 2)) & (scores is None)
    return Consensus(
        **named(*kept),
        dropped=Groups(**named(*dropped)),
        annotators=people,
        review=Review(
            crowd.images.names.take(image),
            dispute,
            viewers,
            kept_count,
            dropped_count,
            close_calls,
            needs_viewer,
        ),
        gold=score,
        box_agreement=(
            None
            if agreement_iou is None
            else measure_agreement(crowd, agreement_iou, "agreement_iou")
        ),
        left_out=left_out,
        stand_ins=len(crowd.stand_ins),
        repeats=repeats,
        grouping=grouping or "scores",
        fusion=fusion or "scores",
        min_support=min_support,
        iou=iou,
        per_class=bool(per_class) or scores is not None,
        drawn_by=crowd.people,
        drawn_as=crowd.labels,
    )


def _refuse(reason: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} {reason}")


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
