"""LabelMe's JSON file for one image."""

from pathlib import PureWindowsPath
from typing import Any

from regionkit._base.errors import InputError
from regionkit.io.crowd.submissions import (
    NO_SIZE,
    UNUSABLE,
    Annotation,
    Size,
    coordinates,
    size_of,
)
from regionkit.io.documents import expecting, read_json, reading
from regionkit.io.files import blaming

# X-AnyLabeling, which writes the same files, has its own name for it.
ROTATED = ("oriented_rectangle", "rotation")


def read_labelme(path: str, name: str) -> tuple[list[Annotation], dict[str, Any]]:
    """Return the shapes, and the details of the image that is called `name`."""
    with blaming(path):
        content = read_json(path)
        with expecting("a LabelMe annotation"):
            shapes = list(content["shapes"])
            size = size_of(content.get("imageWidth"), content.get("imageHeight"))
            photo = PureWindowsPath(content.get("imagePath") or "")
        drawn = []
        for number, shape in enumerate(shapes, 1):
            with reading(f"shape {number}", "a LabelMe shape"):
                drawn.append(_annotation(shape, size))
    details: dict[str, Any] = {"photo": name + photo.suffix} if photo.suffix else {}
    if size is not NO_SIZE:
        details |= {"width": round(size[0]), "height": round(size[1])}
    return drawn, details


def _annotation(shape: dict[str, Any], size: Size) -> Annotation:
    kind = shape.get("shape_type")
    if kind != "rectangle" and kind not in ROTATED:
        return UNUSABLE
    points = [(x, y) for x, y in map(coordinates, shape["points"])]
    if len(points) != 4 and (len(points), kind) != (2, "rectangle"):
        raise InputError(f"is a rectangle with {len(points)} points")
    xs, ys = zip(*points, strict=True)
    label = None if shape["label"] is None else str(shape["label"])
    corners = points if kind in ROTATED else None
    return Annotation((min(xs), min(ys), max(xs), max(ys)), label, corners, size)
