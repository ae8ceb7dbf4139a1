"""Reading one PASCAL VOC XML file."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.boxes import as_boxes
from regionkit.io.documents import expecting, read_xml
from regionkit.io.files import PathLike, blaming


class VocImage(NamedTuple):
    """One image's objects. Their parts, such as a person's hands, are not among them."""

    size: tuple[int, int] | None  # width and height, if the file says
    names: list[str]
    boxes: Array  # (N, 4) float64: x1, y1, x2, y2, counted from 0 with exclusive ends
    difficult: Array  # (N,) bool
    file_name: str  # of the photo, or "" if the file does not say


def read_voc(path: PathLike, any_order: bool = False) -> VocImage:
    """Read a VOC XML file. `any_order` puts swapped corners right, and does not refuse them."""
    with blaming(path), expecting("a VOC annotation"):
        root = read_xml(path)
        if root.tag != "annotation":
            raise KeyError("<annotation>")
        objects = root.findall("object")
        edges = ("xmin", "ymin", "xmax", "ymax")
        corners = [[float(_text(item, f"bndbox/{edge}")) for edge in edges] for item in objects]
        in_order = np.sort(np.reshape(corners, (-1, 2, 2)), axis=1).reshape(-1, 4)
        boxes = as_boxes(in_order if any_order else corners, "an object")
        # VOC counts from 1 and includes both ends; some labelling tools write 0 at the border.
        boxes[:, :2] = np.maximum(boxes[:, :2] - 1, 0)
        names = [_text(item, "name") for item in objects]
        difficult = np.array([*map(_is_difficult, objects)], bool)
        return VocImage(_size(root), names, boxes, difficult, root.findtext("filename", "").strip())


def _text(element: Element, tag: str) -> str:
    if not (text := element.findtext(tag, "").strip()):
        raise KeyError(f"<{tag}>")
    return text


def _is_difficult(element: Element) -> bool:
    return element.findtext("difficult", "").strip().lower() in ("1", "true")


def _size(root: Element) -> tuple[int, int] | None:
    sides = (root.findtext(f"size/{side}", "").strip() for side in ("width", "height"))
    width, height = (int(float(side or 0)) for side in sides)
    return (width, height) if width and height else None
