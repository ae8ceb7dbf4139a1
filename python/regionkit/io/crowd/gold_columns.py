"""Gold boxes under a crowd's own names, in its unit and at its images' sizes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids, concatenated
from regionkit.consensus.columns import are_fractions
from regionkit.io.crowd.bridges import by_id, same_images
from regionkit.io.crowd.details import merged_details
from regionkit.io.crowd.units import scales, stated_sizes

if TYPE_CHECKING:
    from regionkit.io.crowd.crowd import Crowd


def gold_columns(gold: "Crowd", crowd: "Crowd") -> dict[str, Any]:
    """Return the gold arguments of `aggregate_boxes`."""
    if not (spellings := same_images(gold.all_images, crowd.all_images)):
        raise InputError(
            f"gold has no box on these images: it has {listing(gold.image_names, 2)}, and "
            f"they are {listing(crowd.image_names, 2)}. Name them alike or, if some are COCO "
            "ids, give their dataset with --coco-ids (coco_ids)"
        )
    is_paired = np.array([name in spellings for name in gold.images.names], bool)
    gold = gold.take(np.flatnonzero(is_paired[gold.images.codes])).renamed("images", spellings)
    gold = gold.renamed("labels", by_id(gold.label_details, crowd.label_details))
    # Each image also gets a box without area, so that one with no objects counts.
    images = Ids.of(list(spellings.values()), "gold_images")
    labels = [*gold.labels.values(), *[None] * len(images)]
    return {
        "gold": np.vstack([gold.boxes * _factors(gold, crowd), np.zeros((len(images), 4))]),
        "gold_images": concatenated([gold.images, images]),
        "gold_labels": None if {gold.numbering, crowd.numbering} == {"id", "yolo"} else labels,
    }


def _factors(gold: "Crowd", crowd: "Crowd") -> Array:
    """Return what each gold box's corners are multiplied by."""
    theirs, ours = gold.image_details, crowd.image_details
    reason = "comparing fractions with pixels, for gold,"
    match are_fractions(gold.boxes), are_fractions(crowd.boxes):
        case True, True:
            return np.ones(4)
        case True, False:
            return scales(gold.images, merged_details([theirs, ours]), reason)
        case False, True:
            return 1 / scales(gold.images, merged_details([ours, theirs]), reason)
    drawn, wanted = stated_sizes(gold.images, theirs), stated_sizes(gold.images, ours)
    differs = (abs(drawn - wanted) >= 1).any(axis=1, keepdims=True)
    if differs.any() and not crowd.rescale:
        row = differs.argmax()
        one, other = ("{:g}x{:g}".format(*sizes[row]) for sizes in (drawn, wanted))
        raise InputError(
            f"image {gold.images.values()[row]} is {one} for gold, and {other} for the crowd. "
            "If it is one picture, --rescale (rescale) scales gold to the latter"
        )
    return np.tile(np.where(differs, wanted / drawn, 1), 2)
