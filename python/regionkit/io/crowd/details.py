"""What files say of their images and labels, beside the boxes."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

# What a file says of each image or label, by name: COCO's `id`, `width` and `height`, the
# path of an image's `photo`, and a label's number in `yolo`. Where files give it two ids or
# numbers, `other_id` or `other_yolo` has the one that lost.
Details: TypeAlias = dict[str, dict[str, Any]]


def size_details(sizes: Iterable[tuple[str, Sequence[float]]]) -> Details:
    """Describe images by their widths and heights."""
    return {name: {"width": round(w), "height": round(h)} for name, (w, h) in sizes}


def merged_details(parts: Iterable[Details]) -> Details:
    """Join what several files say. Where they differ, the last one counts."""
    merged: Details = {}
    for name, details in (item for part in parts for item in part.items()):
        known = merged.get(name, {})
        lost = (k for k in ("id", "yolo") if k in known and details.get(k, known[k]) != known[k])
        merged[name] = known | details | {f"other_{k}": known[k] for k in lost}
    return merged
