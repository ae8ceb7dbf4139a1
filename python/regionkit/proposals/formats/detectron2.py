"""detectron2's .pkl, as its `load_proposals_into_dataset` reads it."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from regionkit._base.errors import InputError
from regionkit.io import pickles
from regionkit.io.coco import from_xywh
from regionkit.io.files import starts_like
from regionkit.proposals.formats.record import PhotoProposals, checked_proposals

XYXY, XYWH = 0, 1  # detectron2's BoxMode

# A dict that starts with `ids`. The usual pickler would put a memo step after each part.
is_ours = starts_like(rb"\x80\x04\x95.{8}}\(\x8c\x03ids]")


def write(file: BinaryIO, photos: Iterable[PhotoProposals]) -> None:
    """Write `ids`, `boxes` and `objectness_logits`; detectron2 ignores `names` and `sizes`."""
    rows = [(p.id, p.boxes.astype(np.float32), p.scores, p.name, p.size) for p in photos]
    keys = ("ids", "boxes", "objectness_logits", "names", "sizes")
    pickles.dump(dict(zip(keys, map(list, zip(*rows, strict=True)), strict=True)), file)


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
        yield checked_proposals(name, corners, scores, size)._replace(id=key)


def _plain(keys: Iterable[Any]) -> list[Any]:
    return [key.item() if isinstance(key, np.generic) else key for key in keys]
