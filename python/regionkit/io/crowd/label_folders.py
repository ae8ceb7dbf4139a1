"""One person's folder, with a YOLO, VOC or LabelMe file for each image."""

import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from regionkit._base.checks import listing, one_of
from regionkit._base.errors import InputError
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.details import Details, merged_details, size_details
from regionkit.io.crowd.labelme import read_labelme
from regionkit.io.crowd.submissions import NO_SIZE, Annotation, Submissions
from regionkit.io.files import FileError, blaming
from regionkit.io.folders import Folder, find_files, without_suffix
from regionkit.io.images import PHOTO_SUFFIXES
from regionkit.io.names import photo_name
from regionkit.io.text import read_text
from regionkit.io.voc import read_voc
from regionkit.io.yolo import CLASS_FILES, YoloClasses, check_not_poses, find_classes, read_yolo

FolderFormat: TypeAlias = Literal["yolo", "voc", "labelme"]
SUFFIXES = {"yolo": ".txt", "voc": ".xml", "labelme": ".json"}
# The folders that tools keep labels in. They are no part of an image's name.
_LABEL_FOLDER = re.compile(r"(?<![^/])(labels|annotations|obj_\w+_data)/", re.IGNORECASE)
# What tools put beside the labels.
_OTHER_FILES = re.compile(r"(train|val|valid|test|trainval|readme.*)\.txt|notes\.json")
_YOLO_ROW = re.compile(r"\s*\d\S*([ \t]+[-.\d]\S*){4}")


def read_label_folder(root: Path, kind: FolderFormat | None, classes: YoloClasses | None) -> Crowd:
    """Read the boxes. Each file is a viewing, even if empty. YOLO's boxes stay fractions."""
    kinds = SUFFIXES if kind is None else {kind: SUFFIXES[one_of(kind, "folder_format", SUFFIXES)]}
    files = _label_files(root, tuple(kinds.values()))
    present = [k for k, end in kinds.items() if any(f.lower().endswith(end) for f in files)]
    if len(present) > 1:
        raise InputError(
            f"has files of the formats {listing(present)}: choose one with --folder-format"
        )
    folder = Folder(root, tuple(kinds.values()), _image_name, files)
    if present == ["yolo"]:
        return _read_yolo_folder(folder, classes)

    work, details = Submissions(), Details()
    for name, path in folder.items():
        drawn, details[name] = (read_labelme if present == ["labelme"] else _voc)(path, name)
        work.add(name, None, drawn)
    return work.crowd(image_details=details)


def check_one_person(root: Path, crowd: Crowd) -> None:
    """Refuse a folder that seems to hold a folder for each person."""
    owners: dict[str, str] = {}
    for name in crowd.seen_images.names:
        owner, _, image = name.partition("/")
        if image and (other := owners.setdefault(image, owner)) != owner:
            raise InputError(
                f"has {image} in both {other} and {owner}. If these are people, give each one's "
                f"folder: {root / '*'}. If it is all one person's work, give --columns annotator="
            )


def _label_files(root: Path, suffixes: tuple[str, ...]) -> list[str]:
    """List the files in a tool's folder of labels or, if there is none, all of them."""

    def is_label(file: str) -> bool:
        name = file.rpartition("/")[2].lower()
        if _OTHER_FILES.fullmatch(name):  # but `test.txt` may hold the labels of `test.jpg`
            return bool(_YOLO_ROW.match(read_text(root / file)))
        return name not in CLASS_FILES

    files = find_files(root, suffixes)
    return list(filter(is_label, list(filter(_LABEL_FOLDER.search, files)) or files))


def _image_name(file: str) -> str:
    return photo_name(without_suffix(_LABEL_FOLDER.sub("", file)))


def _voc(path: str, name: str) -> tuple[list[Annotation], dict[str, object]]:
    image = read_voc(path, any_order=True)
    objects = zip(image.boxes.tolist(), image.names, strict=True)
    drawn = [Annotation(tuple(box), label, None, image.size or NO_SIZE) for box, label in objects]
    details = size_details([(name, image.size)])[name] if image.size else {}
    if (suffix := Path(image.file_name).suffix).lower() in PHOTO_SUFFIXES:
        details["photo"] = name + suffix
    return drawn, details


def _classes_of(folder: Folder, given: YoloClasses | None) -> YoloClasses:
    """Choose the given names, unless the folder's own file numbers those classes differently."""
    own = YoloClasses({})
    with suppress(FileError) if given else nullcontext():
        own = find_classes(Path(folder.path(0)).parent)
        own = own if own.names else find_classes(folder.root)
    if given is None:
        return own
    shared = set(given.names.values())
    differs = any(name in shared and given.names.get(at) != name for at, name in own.names.items())
    has_keypoints = own.has_keypoints if given.has_keypoints is None else given.has_keypoints
    return YoloClasses((own if differs else given).names, has_keypoints)


def _read_yolo_folder(folder: Folder, classes: YoloClasses | None) -> Crowd:
    classes = _classes_of(folder, classes)
    if classes.has_keypoints is None:
        check_not_poses(folder.values())
    work, numbers = Submissions(), dict(classes.names)
    for name, path in folder.items():
        labels = read_yolo(path, classes.has_keypoints)
        with blaming(path):
            if classes.names and (unknown := set(labels.classes.tolist()) - classes.names.keys()):
                raise InputError(
                    f"has class {min(unknown)}, which has no name among "
                    f"{listing(classes.names.values())}. Give a file that names all with --classes"
                )
        names = [numbers.setdefault(number, str(number)) for number in labels.classes.tolist()]
        scores = np.full(len(names), np.nan) if labels.scores is None else labels.scores
        rows = zip(labels.boxes.tolist(), names, scores.tolist(), strict=True)
        work.add(name, None, [Annotation(tuple(box), n, score=score) for box, n, score in rows])
    return work.crowd(label_details=_class_details(numbers))


def with_class_numbers(crowd: Crowd, names: Mapping[int, str]) -> Crowd:
    """Replace the numbers that the files gave their classes."""
    others = {
        name: {key: value for key, value in entry.items() if key not in ("yolo", "other_yolo")}
        for name, entry in crowd.label_details.items()
    }
    return replace(crowd, label_details=merged_details([others, _class_details(names)]))


def _class_details(names: Mapping[int, str]) -> Details:
    return {name: {"yolo": number} for number, name in names.items()}
