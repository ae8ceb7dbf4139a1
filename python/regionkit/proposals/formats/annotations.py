"""Reading annotated objects from VOC XML and COCO JSON."""

import os
from collections import Counter
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.coco import CocoIndex, file_name, from_xywh, is_ignored, some_category
from regionkit.io.documents import expecting, read_json
from regionkit.io.files import PathLike, blaming, by_suffix
from regionkit.io.folders import Folder
from regionkit.io.lines import read_lines
from regionkit.io.names import ImageKey, photo_name, usual_id
from regionkit.io.voc import read_voc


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
    image = read_voc(path)
    is_kept = ~image.difficult
    labels = list(compress(image.names, is_kept))
    return Annotation(image.boxes[is_kept], labels, image.size, usual_id(name))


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
