"""Reading annotated objects from VOC XML and COCO JSON."""

import os
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.boxes import as_boxes
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.coco import CocoIndex, file_name, from_xywh, is_ignored, some_category
from regionkit.io.documents import expecting, read_json, read_xml
from regionkit.io.files import PathLike, blaming, by_suffix
from regionkit.io.folders import Folder
from regionkit.io.lines import read_lines
from regionkit.io.names import ImageKey, photo_name, usual_id


class Annotation(NamedTuple):
    """One image's objects, less the difficult and crowd ones.

    Attributes
    ----------
    boxes
        (M, 4) float64: x1, y1, x2, y2, counted from 0 with exclusive ends.
    labels
        The M class names.
    size
        The width and height that the boxes refer to, or None if the file does not say.
    id
        COCO's image id. For VOC it is the name, or the number in a name of COCO's style.

    Examples
    --------
    >>> import regionkit as rk
    >>> truth = rk.read_annotations("annotations.json")["scene0"]
    >>> truth.boxes.shape == (len(truth.labels), 4)
    True
    """

    boxes: Array
    labels: list[str]
    size: tuple[int, int] | None
    id: ImageKey


class ImageList(dict[str, ImageKey]):
    """Maps the names of photos, in order, to the ids that a dataset knows them by."""

    category: int | str = 1  # a category id that the dataset has, for COCO results


def read_annotations(path: PathLike) -> dict[str, Annotation]:
    """Read annotated objects from VOC XML or COCO JSON.

    Parameters
    ----------
    path
        A folder of VOC XML files, one such file, or a COCO JSON file.

    Returns
    -------
    dict
        From image names to `Annotation`. A name is the XML file's relative path, or COCO's
        `file_name`, less the extension.

    Examples
    --------
    >>> import regionkit as rk
    >>> truth = rk.read_annotations("annotations.json")["scene0"]
    >>> truth.id, truth.boxes.shape[1]
    (0, 4)
    """
    if os.path.isdir(path):
        return {name: _read_voc(name, file) for name, file in Folder(path, (".xml",)).items()}
    if Path(path).suffix.lower() == ".xml":
        return {Path(path).stem: _read_voc(Path(path).stem, path)}
    with blaming(path), expecting("COCO annotations"):
        return _parse_coco(read_json(path))


def read_image_list(path: PathLike) -> ImageList:
    """Read COCO JSON, or text with one name on each line."""
    with blaming(path):
        if not (listed := by_suffix(path, {".json": _read_coco_list}, _read_text_list)(path)):
            raise InputError("lists no images")
    return listed


def _read_coco_list(path: PathLike) -> ImageList:
    with expecting("COCO annotations"):
        coco = read_json(path)
        listed = ImageList({name: image.id for name, image in _parse_coco(coco).items()})
        listed.category = some_category(coco)
    return listed


def _read_text_list(path: PathLike) -> ImageList:
    names = list(map(photo_name, read_lines(path).values()))
    if repeats := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"lists an image more than once: {listing(repeats)}")
    return ImageList({name: usual_id(name) for name in names})


def _read_voc(name: str, path: PathLike) -> Annotation:
    with blaming(path), expecting("a VOC annotation"):
        root = read_xml(path)
        if root.tag != "annotation":
            raise KeyError("<annotation>")
        objects = [item for item in root.findall("object") if not _is_difficult(item)]
        edges = ("xmin", "ymin", "xmax", "ymax")
        corners = [[float(_text(item, f"bndbox/{edge}")) for edge in edges] for item in objects]
        boxes = as_boxes(corners, "an object")
        # VOC counts from 1 and includes both ends; some labelling tools write 0 at the border.
        boxes[:, :2] = np.maximum(boxes[:, :2] - 1, 0)
        size = _size(root.findtext("size/width"), root.findtext("size/height"))
        return Annotation(boxes, [_text(item, "name") for item in objects], size, usual_id(name))


def _text(element: ElementTree.Element, tag: str) -> str:
    if not (text := element.findtext(tag, "").strip()):
        raise KeyError(f"<{tag}>")
    return text


def _is_difficult(element: ElementTree.Element) -> bool:
    return element.findtext("difficult", "").strip().lower() in ("1", "true")


def _size(width: Any, height: Any) -> tuple[int, int] | None:
    size = int(float(width or 0)), int(float(height or 0))
    return size if all(size) else None


def _parse_coco(coco: Any) -> dict[str, Annotation]:
    index = CocoIndex(coco)
    objects: dict[ImageKey, list[Any]] = {key: [] for key in index.images}
    for item in coco.get("annotations", ()):
        if not is_ignored(item):
            objects[index.image_of(item)].append(item)

    annotations = {}
    for key, image in index.images.items():
        name, items = photo_name(file_name(image)), objects[key]
        if name in annotations:
            raise InputError(f"has two images named {name}")
        annotations[name] = Annotation(
            from_xywh([item["bbox"] for item in items], f"image {name}"),
            [index.categories.get(item["category_id"], str(item["category_id"])) for item in items],
            _size(image.get("width"), image.get("height")),
            key,
        )
    return annotations
