"""Merged boxes as files that CVAT and Label Studio import."""

import json
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Comment, Element, SubElement

import numpy as np

from regionkit.consensus import Consensus
from regionkit.io.crowd.scenes import DESCRIPTION, Scenes, add_texts, decimal, xml_bytes


def cvat_document(scenes: Scenes) -> bytes:
    """Return CVAT for images 1.1."""
    scenes.check_text()
    scenes.scales()  # each image with a box states its size
    boxes = scenes.pixels().tolist()
    root = Element("annotations")
    add_texts(root, version=1.1)
    task = SubElement(SubElement(root, "meta"), "task")
    add_texts(task, name=DESCRIPTION, size=len(scenes.images), mode="annotation")
    labels = SubElement(task, "labels")
    for name in sorted(scenes.classes):
        add_texts(SubElement(labels, "label"), name=name)
    for number, scene in enumerate(scenes.images):
        size = {side: decimal(float(length), 1) for side, length in scene.size.items()}
        image = SubElement(root, "image", {"id": str(number), "name": scene.file_name} | size)
        for row in scene.rows:
            edges = dict(zip(("xtl", "ytl", "xbr", "ybr"), map(decimal, boxes[row]), strict=True))
            state = {"label": scenes.labels[row], "source": "auto", "occluded": "0"}
            SubElement(image, "box", state | edges | {"z_order": "0"})
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + xml_bytes(root)


def label_studio_tasks(scenes: Scenes, image_url: str) -> bytes:
    """Return a task for each image, with its boxes as one annotation."""
    corners = 100 * scenes.fractions()
    shapes = np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).tolist()
    sizes, confidences = scenes.scales()[:, :2].tolist(), scenes.groups.confidence.tolist()

    def region(row: int) -> dict[str, Any]:
        value = dict(zip(("x", "y", "width", "height"), shapes[row], strict=True))
        return {
            "id": f"box{row}",
            "type": "rectanglelabels",
            "from_name": "label",
            "to_name": "image",
            "original_width": round(sizes[row][0]),
            "original_height": round(sizes[row][1]),
            "image_rotation": 0,
            "value": value | {"rotation": 0, "rectanglelabels": [scenes.labels[row]]},
            "score": confidences[row],
        }

    disputes = _disputes(scenes)
    tasks = []
    for number, scene in enumerate(scenes.images, 1):
        photo = scene.details.get("photo", scene.name)
        data = {"image": image_url + quote(photo) if image_url else scene.file_name}
        tasks.append(
            {
                "meta": {"description": DESCRIPTION},
                "id": number,
                "data": data | disputes.get(scene.name, {}),
                "annotations": [{"id": number, "result": list(map(region, scene.rows))}],
            }
        )
    return json.dumps(tasks, allow_nan=False).encode()


def label_studio_setup(scenes: Scenes) -> bytes:
    """Return the labelling interface that shows those tasks."""
    scenes.check_text()
    root = Element("View")
    root.append(Comment(DESCRIPTION))
    SubElement(root, "Image", name="image", value="$image")
    labels = SubElement(root, "RectangleLabels", name="label", toName="image")
    for name in sorted(scenes.classes):
        SubElement(labels, "Label", value=name)
    return xml_bytes(root)


def _disputes(scenes: Scenes) -> dict[str, dict[str, Any]]:
    """Label Studio makes a column of each entry of the data, to sort and filter the tasks by."""
    if not isinstance(scenes.groups, Consensus):
        return {}
    review = scenes.groups.review
    rows = zip(review.image, review.dispute.tolist(), review.needs_viewer.tolist(), strict=True)
    return {str(name): {"dispute": round(d, 3), "needs_viewer": needs} for name, d, needs in rows}
