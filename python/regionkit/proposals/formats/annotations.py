"""Reading annotated objects from VOC XML, YOLO labels and COCO JSON."""

import os
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.coco import CocoIndex, file_name, from_xywh, is_ignored, some_category
from regionkit.io.documents import expecting, read_json
from regionkit.io.files import FileError, PathLike, blaming, by_suffix
from regionkit.io.folders import Folder, find_files, without_suffix
from regionkit.io.images import PHOTO_SUFFIXES, read_photo
from regionkit.io.lines import read_lines
from regionkit.io.names import ImageKey, match_names, photo_name, usual_id
from regionkit.io.voc import read_voc
from regionkit.io.yolo import CLASS_FILES, check_not_poses, find_classes, read_yolo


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

    def scaled(self, size: tuple[int, int]) -> "Annotation":
        """Turn boxes that are shares of the image, as YOLO's are, into pixels.

        Parameters
        ----------
        size
            The image's width and height.

        Returns
        -------
        Annotation
            A copy.
        """
        return self._replace(boxes=self.boxes * np.tile(size, 2), size=size)


class ImageList(dict[str, ImageKey]):
    """Maps the names of photos, in order, to the ids that a dataset knows them by."""

    category: int | str = 1  # a category id that the dataset has, for COCO results


def read_annotations(
    path: PathLike, photos: PathLike | None = None, ignore_exif: bool = False
) -> dict[str, Annotation]:
    """Read annotated objects from VOC XML, YOLO labels or COCO JSON.

    Parameters
    ----------
    path
        A folder of VOC XML or YOLO files, one such file, or a COCO JSON file.
    photos
        The folder of the photos. Only YOLO needs it, since its boxes are shares of their sizes.
    ignore_exif
        Take those sizes as they are stored, and not as the EXIF tags turn them.

    Returns
    -------
    dict
        From image names to `Annotation`. A name is the XML or YOLO file's relative path, or COCO's
        `file_name`, less the extension.

    Examples
    --------
    >>> import regionkit as rk
    >>> truth = rk.read_annotations("annotations.json")["scene0"]
    >>> truth.id, truth.boxes.shape[1]
    (0, 4)
    """
    annotations, is_in_shares = read_truth(path)
    if not is_in_shares:
        return annotations
    if photos is None:
        raise FileError(f"{path}: YOLO's boxes need their images' sizes: give --photos (photos=)")
    files = Folder(photos, PHOTO_SUFFIXES)
    with blaming(photos):
        pairs = match_names(annotations, files)
    files.require([pairs.get(name, name) for name in annotations], "photo")
    shapes = {name: read_photo(files[pairs[name]], not ignore_exif).shape for name in annotations}
    return {name: x.scaled((shapes[name][1], shapes[name][0])) for name, x in annotations.items()}


def read_truth(path: PathLike) -> tuple[dict[str, Annotation], bool]:
    """Read annotations, and tell whether their boxes are YOLO's shares, yet to be `scaled`."""
    if os.path.isdir(path):
        files = find_files(path, (".xml", ".txt"))
        if xml := [file for file in files if file.lower().endswith(".xml")]:
            return {n: _read_voc(n, file) for n, file in Folder(path, (), files=xml).items()}, False
        labels = Folder(path, (".xml", ".txt"), _yolo_name, _label_files(files))
        return _read_yolo(labels), True
    name, suffix = Path(path).stem, Path(path).suffix.lower()
    if suffix == ".xml":
        return {name: _read_voc(name, path)}, False
    if suffix == ".txt":
        return _read_yolo({name: os.fspath(path)}), True
    with blaming(path), expecting("COCO annotations"):
        return _parse_coco(read_json(path)), False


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


def _label_files(files: list[str]) -> list[str]:
    """Leave out the class names, and in a whole dataset whatever is not in a `labels` folder."""
    files = [file for file in files if file.rpartition("/")[2].lower() not in CLASS_FILES]
    return [file for file in files if "labels" in file.split("/")] or files


def _yolo_name(file: str) -> str:
    """Name a label file as its photo, which lies in `images` where the label lies in `labels`."""
    *folders, stem = without_suffix(file).split("/")
    return "/".join([*("images" if folder == "labels" else folder for folder in folders), stem])


def _read_yolo(files: Mapping[str, str]) -> dict[str, Annotation]:
    annotations, classes_near = {}, cache(find_classes)
    known = {file: classes_near(os.path.dirname(os.path.abspath(file))) for file in files.values()}
    check_not_poses(file for file in known if known[file].has_keypoints is None)
    for name, file in files.items():
        names, has_keypoints = known[file]
        classes, boxes, _ = read_yolo(file, bool(has_keypoints))
        labels = [names.get(number, str(number)) for number in classes.tolist()]
        annotations[name] = Annotation(boxes.clip(0, 1), labels, None, usual_id(name))
    return annotations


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
