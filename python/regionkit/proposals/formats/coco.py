"""COCO's results JSON, as `COCO.loadRes` reads it: one object for each box."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from regionkit._base.errors import InputError
from regionkit.io.coco import from_xywh
from regionkit.io.documents import read_json
from regionkit.io.files import starts_like
from regionkit.proposals.formats.record import PhotoProposals, checked_proposals

_BOX = rb'{"image_id":("(\\.|[^\\"])*"|[^,"]+),"category_id":[^,]+,"bbox":\[[^]]+],"score":[^,}]+}'
is_ours = starts_like(rb"\[\r?\n(\s*]\s*$|%b)" % _BOX)


def write(file: BinaryIO, photos: Iterable[PhotoProposals], category: int | str) -> None:
    """Write photo by photo. Every box has the one category: evaluate with `useCats = 0`."""
    file.write(b"[")
    separator = "\n"
    for photo in photos:
        start = f'{{"image_id":{json.dumps(photo.id)},"category_id":{json.dumps(category)},"bbox":'
        rows = zip(*photo.boxes.T.tolist(), photo.scores.tolist(), strict=True)
        lines = [
            f'{start}[{x1},{y1},{x2 - x1},{y2 - y1}],"score":{score:.9g}}}'
            for x1, y1, x2, y2, score in rows
        ]
        if lines:
            file.write((separator + ",\n".join(lines)).encode())
            separator = ",\n"
    file.write(b"\n]\n")


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read the boxes of every category, by image id."""
    results = read_json(file.name)
    if not isinstance(results, list):
        raise InputError("does not hold COCO results, which are a list of boxes")
    by_image = defaultdict(list)
    for result in results:
        by_image[result["image_id"]].append(result)
    for key, found in by_image.items():
        boxes = from_xywh([result["bbox"] for result in found], f"image {key}")
        yield checked_proposals(key, boxes, [result["score"] for result in found])._replace(id=key)
