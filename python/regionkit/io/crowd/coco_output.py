"""Merged boxes as a COCO dataset, or as a detector's results."""

from collections import Counter
from typing import Any

from regionkit._base.errors import InputError
from regionkit._base.results import plain
from regionkit.consensus import Consensus
from regionkit.io.crowd.details import Details
from regionkit.io.crowd.scenes import DESCRIPTION, UNLABELLED, Scenes
from regionkit.io.names import photo_name, usual_id

_FIGURES = "support", "votes", "agreement", "confidence", "label_share"


def as_coco(scenes: Scenes) -> dict[str, Any]:
    """Return a dataset, with the sizes and ids of the source."""
    image_ids = _numbered({scene.name: scene.details for scene in scenes.images})
    category_ids = _numbered(scenes.classes)
    is_scored = isinstance(scenes.groups, Consensus) and scenes.groups.is_scored
    return {
        "info": {"description": DESCRIPTION},
        "images": [
            {"id": image_ids[scene.name], "file_name": scene.file_name, **scene.size}
            for scene in scenes.images
        ],
        "categories": [{"id": key, "name": n} for n, key in category_ids.items()],
        "annotations": [
            {"id": number, **box, "area": box["bbox"][2] * box["bbox"][3], "iscrowd": 0}
            for number, box in enumerate(_boxes(scenes, image_ids, category_ids, is_scored), 1)
        ],
    }


def as_coco_results(scenes: Scenes) -> list[dict[str, Any]]:
    """Return the list that pycocotools scores. It has no key to its ids, so none is made up."""
    images = {scene.name: scene.details for scene in scenes.images if scene.rows}
    classes = {label: scenes.classes[label] for label in scenes.labels}
    if scenes.classes == {UNLABELLED: {}}:
        classes = {UNLABELLED: {"id": 1}}
    return _boxes(scenes, _known_ids(images, "image"), _known_ids(classes, "label"), True)


def _boxes(
    scenes: Scenes, image_ids: dict[str, Any], category_ids: dict[str, Any], with_scores: bool
) -> list[dict[str, Any]]:
    figures = {name: plain(getattr(scenes.groups, name)) for name in _FIGURES}
    if with_scores:
        figures["score"] = figures["confidence"]
    rows = zip(scenes.groups.images.tolist(), scenes.labels, scenes.pixels().tolist(), strict=True)
    return [
        {
            "image_id": image_ids[str(image)],
            "category_id": category_ids[label],
            "bbox": [x1, y1, x2 - x1, y2 - y1],
            **{name: column[row] for name, column in figures.items()},
        }
        for row, (image, label, (x1, y1, x2, y2)) in enumerate(rows)
    ]


def _source_ids(details: Details) -> dict[str, Any]:
    """Return each name's id, or None. A name may spell its id, if no stated id belies that."""
    spelt = {name: str(usual_id(photo_name(name))) for name in sorted(details)}
    ids = {
        n: int(text) if text.isdecimal() and len(text) < 16 else None for n, text in spelt.items()
    }
    if all(details[name].get("id", key) == key for name, key in ids.items()):
        return ids
    return {name: details[name].get("id") for name in ids}


def _numbered(details: Details) -> dict[str, Any]:
    """Keep the source's ids if these tell all apart; else count."""
    ids = _source_ids(details)
    is_usable = len(set(ids.values()) - {None}) == len(ids)
    return ids if is_usable else {name: number for number, name in enumerate(ids, 1)}


def _known_ids(details: Details, kind: str) -> dict[str, Any]:
    ids = _source_ids(details)
    uses = Counter(ids.values())
    for name, key in ids.items():
        if key is None or uses[key] > 1 or "other_id" in details[name]:
            raise InputError(
                f"COCO results hold only ids, and the {kind} {name} has none of its own. Give a "
                "dataset that has it with --coco-ids (coco_ids), or write one with --format coco"
            )
    return ids
