"""COCO JSON, with `rater_id` on annotations and `rater_list` on images, or a detector's results."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.coco import CocoIndex, file_name, is_ignored
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.scores import OWN_FIELD, USUAL_SCORES, check_scores
from regionkit.io.crowd.submissions import (
    UNUSABLE,
    Annotation,
    Size,
    Submissions,
    coordinates,
    rectangle,
    size_of,
)
from regionkit.io.crowd.unused_columns import HINTS, SCORE, check_unused_scores, has_word, question
from regionkit.io.documents import expecting, read_json, reading
from regionkit.io.files import PathLike, blaming
from regionkit.io.headers import ID_SPELLINGS, plain_name


def parse_coco(coco: dict[str, Any], named: Mapping[str, str]) -> Crowd:
    """Read the boxes. An image may instead be listed once for each person, as its `annotator`."""
    with expecting("COCO annotations"):
        index = CocoIndex(coco)
        images = index.images
        names = {key: file_name(image) for key, image in images.items()}
        drawn: dict[tuple[str, str | None], list[Annotation]] = defaultdict(list)
        for key, image in images.items() if "annotations" in coco else ():
            for person in image.get("rater_list") or [image.get("annotator")]:
                drawn[names[key], _text(person)] = []
        sizes = {key: size_of(im.get("width"), im.get("height")) for key, im in images.items()}
        annotations = list(map(_flattened, coco.get("annotations", ())))
        fields = sorted({field for item in annotations for field in item})
        score = _score_field(annotations, fields, named)
        rater = _rater_field(fields, named, is_needed=not any(person for _, person in drawn))

    first_unnamed, scores = None, dict[int, float]()
    for number, item in enumerate(annotations, 1):
        with reading(f"annotation {number}", "a COCO annotation"):
            key = index.image_of(item)
            person = _text(item.get(rater, images[key].get("annotator")))
            annotation = _annotation(item, index.categories, sizes[key])
            if score and annotation is not UNUSABLE:
                value = item.get(score)
                scores[number] = np.nan if value is None else float(value)
                annotation = annotation._replace(score=scores[number])
            drawn[names[key], person].append(annotation)
        if person is None:
            first_unnamed = first_unnamed or number
    if score:
        numbers, values = list(scores), np.array(list(scores.values()))
        check_scores(values, score, named, lambda row: f"annotation {numbers[row]}")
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
        is_merged=OWN_FIELD in fields,
    )


def read_coco_ids(path: PathLike) -> Crowd:
    """Read a dataset's images and categories, and none of its boxes."""
    with blaming(path), expecting("a COCO dataset"):
        coco = read_json(path)
        return parse_coco({"categories": coco["categories"], "images": coco.get("images", [])}, {})


def parse_coco_results(results: list[Any], named: Mapping[str, str]) -> Crowd:
    """Read a detector's boxes. Images and labels are known only by their ids."""
    with expecting("COCO results"):
        images = [{"id": key} for key in dict.fromkeys(item["image_id"] for item in results)]
        kinds = dict.fromkeys(item.get("category_id") for item in results)
    categories = [{"id": key, "name": key} for key in kinds if key is not None]
    return parse_coco({"images": images, "categories": categories, "annotations": results}, named)


def _score_field(
    annotations: list[dict[str, Any]], fields: list[str], named: Mapping[str, str]
) -> str | None:
    """Find the field of an annotation that holds its score."""

    def values(field: str) -> set[Any]:
        given = (item.get(field) for item in annotations)
        return {value for value in given if not isinstance(value, list | dict)}

    if "score" in named:
        if named["score"] and named["score"] not in fields and annotations:
            raise InputError(f"has no field {named['score']}, only {listing(fields)}")
        return named["score"]
    for field in USUAL_SCORES[: 1 if OWN_FIELD in fields else None]:
        if field in fields and not any(isinstance(value, str) for value in values(field)):
            return field
    for field in fields if OWN_FIELD not in fields else ():
        if has_word(SCORE, field):
            check_unused_scores(field, values(field))
    return None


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
