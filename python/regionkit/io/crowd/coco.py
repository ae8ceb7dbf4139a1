"""COCO JSON, with `rater_id` on annotations and `rater_list` on images."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from regionkit._base.errors import InputError
from regionkit._base.results import plain
from regionkit.consensus.groups import Groups
from regionkit.io.coco import CocoIndex, file_name, is_ignored
from regionkit.io.crowd.crowd import Crowd, Details
from regionkit.io.crowd.submissions import (
    UNUSABLE,
    Annotation,
    Size,
    Submissions,
    coordinates,
    rectangle,
    size_of,
)
from regionkit.io.crowd.unused_columns import HINTS, SCORE, check_scores, has_word, question
from regionkit.io.documents import expecting, reading
from regionkit.io.headers import ID_SPELLINGS, plain_name

# COCO gives every box a category.
UNLABELLED = "object"
DESCRIPTION = "Consensus boxes from regionkit"


def parse_coco(coco: dict[str, Any], named: Mapping[str, str]) -> Crowd:
    """Read the boxes. An image may instead be listed once for each person, as its `annotator`."""
    with expecting("COCO annotations"):
        index = CocoIndex(coco)
        images = index.images
        names = {key: file_name(image) for key, image in images.items()}
        drawn: dict[tuple[str, str | None], list[Annotation]] = defaultdict(list)
        for key, image in images.items():
            for person in image.get("rater_list") or [image.get("annotator")]:
                drawn[names[key], _text(person)] = []
        sizes = {key: size_of(im.get("width"), im.get("height")) for key, im in images.items()}
        annotations = list(map(_flattened, coco["annotations"]))
        fields = sorted({field for item in annotations for field in item})
        if "score" not in named and "label_share" not in fields:  # unless it is a consensus
            for field in (field for field in fields if has_word(SCORE, field)):
                values = (item.get(field) for item in annotations)
                check_scores(field, {v for v in values if not isinstance(v, list | dict)})
        rater = _rater_field(fields, named, is_needed=not any(person for _, person in drawn))

    first_unnamed = None
    for number, item in enumerate(annotations, 1):
        with reading(f"annotation {number}", "a COCO annotation"):
            key = index.image_of(item)
            person = _text(item.get(rater, images[key].get("annotator")))
            drawn[names[key], person].append(_annotation(item, index.categories, sizes[key]))
        if person is None:
            first_unnamed = first_unnamed or number
    any_named = any(person is not None for _, person in drawn)
    if any_named and first_unnamed:
        raise InputError(f"annotation {first_unnamed}: has no {rater}, though the file has raters")

    work = Submissions()
    for (name, person), boxes in drawn.items():
        if person is not None or not any_named:
            work.add(name, person, boxes)
    kept = "id", "width", "height"
    return work.crowd(
        image_details={
            names[key]: {field: image[field] for field in kept if field in image}
            for key, image in images.items()
        },
        label_details={name: {"id": key} for key, name in index.categories.items()},
    )


def as_coco(groups: Groups, source: Crowd | None) -> dict[str, Any]:
    """Return groups as a COCO dataset, with the images, sizes and ids of their `source`."""
    columns = {name: plain(column) for name, column in groups.to_columns().items()}
    files = [str(image) for image in columns.pop("image")]
    labels = [UNLABELLED if label is None else str(label) for label in columns.pop("label")]
    images: Details = {name: {} for name in files}
    categories: Details = {name: {} for name in labels}
    if source is not None:
        images |= {name: {} for name in (*source.images.names, *source.seen_images.names)}
        images |= source.image_details
        categories |= source.label_details
    image_ids, category_ids = _numbered(images), _numbered(categories)

    annotations: list[dict[str, Any]] = []
    are_fractions = groups.boxes.max(initial=0) < 1.5  # of the image's size, but COCO has pixels
    for file, label, x1, y1, x2, y2, *scores in zip(files, labels, *columns.values(), strict=True):
        if are_fractions:
            width, height = (images[file].get(side) or 1 for side in ("width", "height"))
            x1, y1, x2, y2 = x1 * width, y1 * height, x2 * width, y2 * height
        annotations.append(
            {
                "id": len(annotations) + 1,
                "image_id": image_ids[file],
                "category_id": category_ids[label],
                "bbox": [x1, y1, x2 - x1, y2 - y1],
                "area": (x2 - x1) * (y2 - y1),
                "iscrowd": 0,
                **dict(zip(list(columns)[4:], scores, strict=True)),
            }
        )
    return {
        "info": {"description": DESCRIPTION},
        "images": [{**images[n], "id": key, "file_name": n} for n, key in image_ids.items()],
        "categories": [{"id": key, "name": name} for name, key in category_ids.items()],
        "annotations": annotations,
    }


def _numbered(details: Details) -> dict[str, Any]:
    """Keep the source's ids, or names that are numbers, if these tell all apart; else count."""
    names = sorted(details)
    ids = [details[n].get("id", int(n) if n.isdecimal() and len(n) < 16 else None) for n in names]
    usable = None not in ids and len(set(ids)) == len(ids)
    return dict(zip(names, ids if usable else range(1, len(names) + 1), strict=True))


def _rater_field(fields: list[str], named: Mapping[str, str], is_needed: bool) -> str:
    """Find the field of an annotation that names its author."""
    if named.get("annotator") in fields:
        return named["annotator"]
    usual = [field for field in fields if plain_name(field) in ID_SPELLINGS["annotator"].split()]
    if "rater_id" in fields or named.get("annotator") == "":
        return "rater_id"
    hinted = [field for field in fields if has_word(HINTS["annotator"], field)]
    if is_needed and not usual and (hinted or "annotator" in named):
        raise question("annotator", hinted or fields)
    return usual[0] if usual else "rater_id"


def _flattened(annotation: dict[str, Any]) -> dict[str, Any]:
    """CVAT and Datumaro keep a box's rotation, score and author among its attributes."""
    attributes = annotation.get("attributes")
    return attributes | annotation if isinstance(attributes, dict) else annotation


def _text(value: object) -> str | None:
    return None if value is None or value == "" else str(value)


def _annotation(item: dict[str, Any], categories: dict[Any, str], size: Size) -> Annotation:
    if is_ignored(item) or not item.get("bbox"):
        return UNUSABLE
    if len(item["bbox"]) != 4:
        raise InputError("has a bbox that is not four numbers")
    rotation = item["rotation"] if isinstance(item.get("rotation"), int | float) else 0
    x, y, width, height, degrees = coordinates([*item["bbox"], rotation])
    category = item.get("category_id")
    label = categories.get(category, _text(category))
    return rectangle((x, y, x + width, y + height), degrees, label, size)
