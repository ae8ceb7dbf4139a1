"""What every reader of COCO JSON shares."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.boxes import as_boxes
from regionkit._base.errors import InputError


class CocoIndex:
    """A dataset's images and category names, by id."""

    def __init__(self, coco: dict[str, Any]) -> None:
        self.images = {image["id"]: image for image in coco["images"]}
        if len(self.images) < len(coco["images"]):
            raise InputError("gives two images the same id")
        self.categories = {kind["id"]: str(kind["name"]) for kind in coco.get("categories", ())}

    def image_of(self, annotation: dict[str, Any]) -> Any:
        """Return the id of an annotation's image."""
        if (key := annotation["image_id"]) not in self.images:
            raise InputError(f"annotates image {key!r}, which is not among the images")
        return key


def some_category(coco: dict[str, Any]) -> Any:
    """Return the id of one of a dataset's categories: 1 if it has that, or else its first."""
    listed = [kind["id"] for kind in coco.get("categories", ())]
    ids = listed or [item.get("category_id", 1) for item in coco.get("annotations", ())]
    return 1 if 1 in ids or not ids else ids[0]


def file_name(image: dict[str, Any]) -> str:
    """Return an image's file name. LVIS gives only an address, and some files only an id."""
    from_address = (image.get("coco_url") or "").rpartition("/")[2]
    return str(image.get("file_name") or from_address or image["id"])


def is_ignored(annotation: dict[str, Any]) -> bool:
    """Tell whether an annotation marks a crowd, or a region to ignore, and not one object."""
    return annotation.get("iscrowd") in (1, "1") or annotation.get("ignore") in (1, "1")


def from_xywh(rows: list[Any], name: str) -> Array:
    """Turn COCO's x, y, width, height into checked corners."""
    if any(len(row) != 4 for row in rows):
        raise InputError(f"{name} has a bbox that is not four numbers")
    boxes = np.array(rows, np.float64).reshape(-1, 4)
    with np.errstate(all="ignore"):
        boxes[:, 2:] += boxes[:, :2]
    return as_boxes(boxes, name)
