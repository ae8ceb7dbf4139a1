"""A crowd's boxes, checked and numbered as the cores read them."""

from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids, with_shared_names
from regionkit.consensus.columns import (
    box_column,
    id_column,
    image_column,
    rotated_column,
    viewing_columns,
)
from regionkit.consensus.stand_ins import emptied, find_stand_ins

NO_IDS = Ids(np.zeros(0, np.int32), np.zeros(0, object))


class CrowdColumns(NamedTuple):
    """A column that was not given is empty. The viewings share their codes with the boxes."""

    boxes: Array  # the stand-ins have no area here
    rotated: Array
    images: Ids
    people: Ids
    labels: Ids
    seen_images: Ids
    seen_people: Ids
    stand_ins: Array  # the boxes that stood for "nothing here"


def crowd_columns(
    boxes: ArrayLike,
    images: ArrayLike | None,
    annotators: ArrayLike | None,
    labels: ArrayLike | None,
    seen: ArrayLike | None,
    empty_label: object,
    rotated: ArrayLike | None,
) -> CrowdColumns:
    """Check the arguments that `aggregate_boxes` and `box_agreement` share."""
    boxes = box_column(boxes, "boxes")
    image_ids = image_column(images, "images", len(boxes))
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
    return CrowdColumns(
        emptied(boxes, stand_ins),
        rotated_column(rotated, len(boxes)),
        image_ids,
        people,
        label_ids if len(label_ids.names) else NO_IDS,
        seen_images,
        seen_people,
        boxes[stand_ins],
    )
