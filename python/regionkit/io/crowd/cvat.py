"""CVAT for images 1.1, as XML or the ZIP file around it. One file is one person's work."""

from pathlib import Path
from xml.etree.ElementTree import Element

from regionkit._base.errors import InputError
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.submissions import (
    UNUSABLE,
    Annotation,
    Size,
    Submissions,
    coordinates,
    rectangle,
    size_of,
)
from regionkit.io.documents import read_xml, reading


def read_cvat(path: Path, _columns: object) -> Crowd:
    """Read the boxes. Every image in the file counts as seen."""
    root = read_xml(path, "annotations.xml" if path.suffix.lower() == ".zip" else None)
    if root.tag == "annotation":
        raise InputError("does not hold CVAT annotations, but one image's VOC: give its folder")
    if root.tag != "annotations":
        raise InputError("does not hold CVAT annotations: <annotations> is missing")
    if root.find("track") is not None:
        raise InputError("holds video tracks: export it as 'CVAT for images'")
    work, details = Submissions(), {}
    for number, image in enumerate(root.iterfind("image"), 1):
        with reading(f"image {image.get('name', number)}", "a CVAT image"):
            name = image.attrib["name"]
            if name in details:
                raise InputError("appears twice: export each task by itself")
            details[name] = {k: int(v) for k, v in image.items() if k in ("width", "height")}
            size = size_of(image.get("width"), image.get("height"))
            work.add(
                name, None, [_annotation(shape, size) for shape in image if shape.tag != "tag"]
            )
    return work.crowd(image_details=details)


def _annotation(shape: Element, size: Size) -> Annotation:
    if shape.tag != "box":
        return UNUSABLE
    corners = (shape.attrib[key] for key in ("xtl", "ytl", "xbr", "ybr"))
    x1, y1, x2, y2, degrees = coordinates([*corners, shape.get("rotation", 0)])
    return rectangle((x1, y1, x2, y2), degrees, shape.get("label"), size)
