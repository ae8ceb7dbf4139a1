"""Which boxes have a detector's scores, and whether to fuse by them."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.consensus.columns import has_area
from regionkit.consensus.scored import MAX_SCORE, first_bad_score
from regionkit.io.crowd.crowd import Crowd

USUAL_SCORES = ("score", "scores", "confidence", "conf")  # the earlier of two wins
# Our own output has this beside a `confidence` that is no detector's.
OWN_FIELD = "label_share"
_WITHOUT = "--columns score= gives every box one vote"


def check_scores(
    scores: Array, name: str, named: Mapping[str, str], place: Callable[[int], str]
) -> None:
    """Refuse missing scores, and any above 1 that the user did not name. `place` names a row."""
    if _are_placeholders(scores, named):
        return
    row = first_bad_score(scores, MAX_SCORE if "score" in named else 1)
    if row is not None:
        fault = f"has no {name}" if np.isnan(scores[row]) else f"its {name} is {scores[row]:g}"
        if scores[row] > 1 and "score" not in named:
            fault += f", above 1. --columns score={name} weighs the boxes by it all the same"
        raise InputError(f"{place(row)}: {fault}. {_WITHOUT}")


def settle_scores(crowd: Crowd, named: Mapping[str, str], has_seen_file: bool) -> Crowd:
    """Keep the scores of all the files, or of none."""
    if crowd.scores is None:
        return crowd
    is_box = has_area(crowd.boxes)
    if named.get("score") == "" or _are_placeholders(crowd.scores[is_box], named):
        return replace(crowd, scores=None)
    if len(missing := np.flatnonzero(is_box & np.isnan(crowd.scores))):
        who = crowd.annotators.take(missing[:1]).values()[0]
        raise InputError(
            f"some boxes have scores, but those of {who} have none. Give true boxes with --gold, "
            f"and a dataset that names ids with --coco-ids. If they are a voter's, {_WITHOUT}"
        )
    if not (has_seen_file or "score" in named or crowd.anonymous):
        _check_all_saw_all(crowd)
    return replace(crowd, scores=np.nan_to_num(crowd.scores), lists_viewings=has_seen_file)


def _are_placeholders(scores: Array, named: Mapping[str, str]) -> bool:
    """Tools give a score of 1, or none, to what people drew."""
    return not named.get("score") and bool(((scores == 1) | np.isnan(scores)).all())


def _check_all_saw_all(crowd: Crowd) -> None:
    """Detectors run on every image, but people who say how sure they are share the images out."""
    count = len(crowd.annotators.names)
    viewings = np.unique(crowd.images.codes.astype(np.int64) * count + crowd.annotators.codes)
    images, models = np.divmod(viewings, count)
    viewers = np.bincount(images)
    if np.ptp(models) and len(alone := np.setdiff1d(models, models[viewers[images] > 1])):
        is_theirs = models == alone[0]
        one, other = crowd.images.names[[images[is_theirs][0], images[~is_theirs][0]]]
        raise InputError(
            f"has scores, but {crowd.annotators.names[alone[0]]} shares no image with the others: "
            f"it has {one}, and they have {other}. Name COCO ids with --coco-ids, or say who saw "
            f"each image with --seen, or that all saw all with --columns score=NAME. {_WITHOUT}"
        )
    if 2 * (most := viewers.max()) < count:
        raise InputError(
            f"has scores, but no image has boxes from more than {most} of its {count} annotators. "
            "Say who saw each image with --seen, or that all saw all with --columns score=NAME. "
            f"{_WITHOUT}"
        )
