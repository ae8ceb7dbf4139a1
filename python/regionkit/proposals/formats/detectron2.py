"""The .pkl of detectron2, and of Detectron and its heirs, such as PCL and wetectron."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from regionkit._base.errors import InputError
from regionkit.io import pickles
from regionkit.io.coco import from_xywh
from regionkit.io.files import starts_like
from regionkit.proposals.formats.record import PhotoProposals, checked_proposals

XYXY, XYWH = 0, 1  # detectron2's BoxMode
TO_LAST_PIXEL = np.array([0, 0, -1, -1], np.float32)

# A dict that starts with `ids`. The usual pickler would put a memo step after each part.
is_ours = starts_like(rb"\x80\x04\x95.{8}}\(\x8c\x03ids]")


def write(file: BinaryIO, photos: Iterable[PhotoProposals], is_inclusive: bool = False) -> None:
    """Write the keys of both. Detectron's boxes include their last pixel, and detectron2's do not.

    Neither reads `names`, `sizes` or `inclusive`.
    """
    shift = TO_LAST_PIXEL * is_inclusive
    rows = [
        (p.id, p.boxes.astype(np.float32) + shift, p.scores, p.scores, p.name, p.size)
        for p in photos
    ]
    keys = ("ids", "boxes", "objectness_logits", "scores", "names", "sizes")
    columns = dict(zip(keys, map(list, zip(*rows, strict=True)), strict=True))
    pickles.dump({**columns, "inclusive": is_inclusive}, file)


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read detectron2's keys, or Detectron's `indexes` and `scores`."""
    content = pickles.load(file)
    ids = _plain(content["indexes" if "indexes" in content else "ids"])
    all_scores = content["scores" if "scores" in content else "objectness_logits"]
    names, sizes = _plain(content.get("names", ids)), content.get("sizes", [None] * len(ids))
    if (mode := content.get("bbox_mode", XYXY)) not in (XYXY, XYWH):
        raise InputError(f"has bbox_mode {mode}, but only XYXY_ABS and XYWH_ABS can be read")
    rows = zip(ids, names, content["boxes"], all_scores, sizes, strict=True)
    for key, name, boxes, scores, size in rows:
        corners = from_xywh(boxes, f"image {name}") if mode == XYWH else boxes
        if content.get("inclusive"):
            corners = corners - TO_LAST_PIXEL
        yield checked_proposals(name, corners, scores, size)._replace(id=key)


def _plain(keys: Iterable[Any]) -> list[Any]:
    return [key.item() if isinstance(key, np.generic) else key for key in keys]
