"""Gold boxes in a crowd's own numbering, and the score of each person against them."""

from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.errors import InputError
from regionkit._base.ids import MISSING, Ids, with_shared_names
from regionkit._core import consensus as core
from regionkit.consensus.columns import box_column, has_area, id_column, image_column
from regionkit.consensus.gold import THRESHOLDS
from regionkit.consensus.inputs import CrowdColumns
from regionkit.consensus.stand_ins import emptied, repeated_in

UNKNOWN = -2  # the code of an id that the crowd does not have


class GoldBoxes(NamedTuple):
    """The gold boxes on the images that the crowd saw. Ids are the crowd's codes."""

    boxes: Array
    images: Array
    labels: Array


def gold_boxes(
    crowd: CrowdColumns,
    gold: ArrayLike | None,
    gold_images: ArrayLike | None,
    gold_labels: ArrayLike | None,
    has_images: bool,
) -> GoldBoxes | None:
    """Check the gold arguments of `aggregate_boxes`."""
    if gold_images is not None if gold is None else (gold_images is not None) != has_images:
        raise InputError("gold_images goes with gold, when the boxes have images")
    if gold is None:
        if gold_labels is not None:
            raise InputError("gold_labels goes with gold")
        return None
    boxes = box_column(gold, "gold")
    boxes = emptied(boxes, repeated_in(boxes, crowd.stand_ins))
    named = image_column(gold_images, "gold_images", len(boxes))
    images = _recoded(named, crowd.images, "images with gold_images")
    labels = np.full(len(boxes), MISSING)
    if gold_labels is not None:
        named = id_column(gold_labels, "gold_labels", len(boxes))
        codes = _recoded(named, crowd.labels, "labels with gold_labels")
        # Gold that shares no label with the crowd has its own words, and says nothing of theirs.
        labels = codes if codes.max(initial=MISSING) >= 0 else labels
    seen = images != UNKNOWN
    return GoldBoxes(boxes[seen], images[seen], labels[seen])


def score_people(crowd: CrowdColumns, gold: GoldBoxes) -> tuple[Array, ...]:
    """Return the gold columns of `Annotators`, in the order of the people's codes."""
    count = len(crowd.people.names)
    images = np.r_[crowd.images.codes, crowd.seen_images.codes].astype(np.int64)
    keys = images * count + np.r_[crowd.people.codes, crowd.seen_people.codes]
    viewings = np.unique(keys[np.isin(images, gold.images)])
    rows = np.flatnonzero(np.isin(crowd.images.codes, gold.images) & has_area(crowd.boxes))
    labels = crowd.labels.codes[rows] if len(crowd.labels) else np.full(len(rows), MISSING)
    # As in `box_agreement`, a row that is there twice is one box.
    firsts = np.unique(np.c_[keys[rows], labels, crowd.boxes[rows]], axis=0, return_index=True)[1]
    rows, labels = rows[firsts], labels[firsts]

    # Each viewing is matched as an image of its own, with its own copy of the gold boxes.
    copies, owners = _copies(gold, viewings // count)
    codes = np.r_[np.searchsorted(viewings, keys[rows]), owners].astype(np.int32)
    both = np.vstack([crowd.boxes[rows], gold.boxes[copies]])
    drawn, _, overlaps = core.match(both, codes, len(viewings), len(rows))
    authors = crowd.people.codes[rows]
    right, wrong = _judge_labels(both, codes, np.r_[labels, gold.labels[copies]], len(rows))

    def total(people: Array, weights: Array | None = None) -> Array:
        return np.bincount(people, weights, count)

    boxes, objects = total(authors), total(viewings[owners] % count)
    found = total(authors[drawn], overlaps >= THRESHOLDS[0])
    hits = total(authors[drawn], np.searchsorted(THRESHOLDS, overlaps, "right")) / len(THRESHOLDS)
    with np.errstate(invalid="ignore"):
        accuracy = total(authors[right]) / total(authors[np.r_[right, wrong]])
        shares = 2 * hits / (boxes + objects), found / boxes, found / objects, accuracy
    return total(viewings % count), *shares


def _judge_labels(boxes: Array, images: Array, labels: Array, drawn: int) -> tuple[Array, Array]:
    """Return which of the first `drawn` boxes have the right label, and which a wrong one.

    The other boxes are gold. Pairs with one label are matched first, as objects may overlap.
    """

    def match(rows: Array, keys: Array) -> tuple[Array, Array]:
        places, codes = np.unique(keys[rows], return_inverse=True)
        first = int((rows < drawn).sum())
        ours, true, overlaps = core.match(boxes[rows], codes.astype(np.int32), len(places), first)
        is_found = overlaps >= THRESHOLDS[0]
        return rows[ours[is_found]], rows[first + true[is_found]]

    keys = images.astype(np.int64) << 32 | labels - UNKNOWN
    right, taken = match(np.flatnonzero(labels != MISSING), keys)
    others, true = match(np.delete(np.arange(len(boxes)), np.r_[right, taken]), images)
    return right, others[labels[true] != MISSING]


def _recoded(column: Ids, ours: Ids, name: str) -> Array:
    everything = Ids(np.arange(len(ours.names), dtype=np.int32), ours.names)
    known, theirs = with_shared_names([everything, column], name)
    codes = np.full(len(known.names), UNKNOWN, np.int32)
    codes[known.codes] = everything.codes
    return Ids(codes, ours.names).take(theirs.codes).codes


def _copies(gold: GoldBoxes, images: Array) -> tuple[Array, Array]:
    """Return the gold rows on each of `images` in turn, and the position in `images` of each."""
    rows = np.flatnonzero(has_area(gold.boxes))
    rows = rows[np.argsort(gold.images[rows], kind="stable")]
    starts, ends = np.searchsorted(gold.images[rows], [images, images + 1])
    owners = np.repeat(np.arange(len(images)), ends - starts)
    return rows[np.arange(len(owners)) + (ends - np.cumsum(ends - starts))[owners]], owners
