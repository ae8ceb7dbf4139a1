"""Merged boxes as a COCO dataset, or as a detector's results."""

from typing import Any

from regionkit._base.results import plain
from regionkit.consensus import Consensus
from regionkit.io.crowd.crowd import Details
from regionkit.io.crowd.scenes import DESCRIPTION, Scenes

_FIGURES = "support", "votes", "agreement", "confidence", "label_share"


def as_coco(scenes: Scenes) -> dict[str, Any]:
    """Return a dataset, with the sizes and ids of the source."""
    image_ids = _image_ids(scenes)
    is_scored = isinstance(scenes.groups, Consensus) and scenes.groups.is_scored
    return {
        "info": {"description": DESCRIPTION},
        "images": [
            {"id": image_ids[scene.name], "file_name": scene.file_name, **scene.size}
            for scene in scenes.images
        ],
        "categories": [{"id": key, "name": n} for n, key in _numbered(scenes.classes).items()],
        "annotations": [
            {"id": number, **box, "area": box["bbox"][2] * box["bbox"][3], "iscrowd": 0}
            for number, box in enumerate(as_coco_results(scenes, is_scored), 1)
        ],
    }


def as_coco_results(scenes: Scenes, with_scores: bool = True) -> list[dict[str, Any]]:
    """Return the list that pycocotools scores. A box's score is its confidence."""
    image_ids, category_ids = _image_ids(scenes), _numbered(scenes.classes)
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


def _image_ids(scenes: Scenes) -> dict[str, Any]:
    return _numbered({scene.name: scene.details for scene in scenes.images})


def _numbered(details: Details) -> dict[str, Any]:
    """Keep the source's ids, or names that are numbers, if these tell all apart; else count."""
    names = sorted(details)
    ids = [details[n].get("id", int(n) if n.isdecimal() and len(n) < 16 else None) for n in names]
    usable = None not in ids and len(set(ids)) == len(ids)
    return dict(zip(names, ids if usable else range(1, len(names) + 1), strict=True))
