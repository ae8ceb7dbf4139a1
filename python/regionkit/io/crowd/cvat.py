"""CVAT for images 1.1, as XML or the ZIP file around it. One file is one person's work."""

import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from regionkit._errors import InputError
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.submissions import UNUSABLE, Mark, Submissions, coordinates, turned
from regionkit.io.documents import expecting, reading


def read_cvat(path: Path) -> Crowd:
    """Read the boxes. Every image in the file counts as seen."""
    with expecting("CVAT annotations"):
        root = _parse(path)
        if root.tag != "annotations":
            raise KeyError("<annotations>")
    if root.find("track") is not None:
        raise InputError("holds video tracks: export it as 'CVAT for images'")
    work, details = Submissions(), {}
    for number, image in enumerate(root.iterfind("image"), 1):
        with reading(f"image {image.get('name', number)}", "a CVAT image"):
            name = image.attrib["name"]
            if name in details:
                raise InputError("appears twice: export each task by itself")
            details[name] = {k: int(v) for k, v in image.items() if k in ("width", "height")}
            work.add(name, None, [_mark(shape) for shape in image if shape.tag != "tag"])
    return work.crowd(image_details=details)


def _parse(path: Path) -> ElementTree.Element:
    if path.suffix.lower() != ".zip":
        return ElementTree.parse(path).getroot()
    try:
        with zipfile.ZipFile(path) as archive, archive.open("annotations.xml") as file:
            return ElementTree.parse(file).getroot()
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError) as error:
        raise InputError(f"is not a ZIP file from CVAT: {error}") from error


def _mark(shape: ElementTree.Element) -> Mark:
    if shape.tag != "box":
        return UNUSABLE
    corners = (shape.attrib[key] for key in ("xtl", "ytl", "xbr", "ybr"))
    x1, y1, x2, y2, degrees = coordinates([*corners, shape.get("rotation", 0)])
    return turned((x1, y1, x2, y2), degrees), shape.get("label")
