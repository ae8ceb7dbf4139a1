"""Merged boxes as YOLO and VOC: the files of a folder, by their relative paths."""

import json
import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from regionkit._base.errors import InputError
from regionkit.io.crowd.checks import NAMING
from regionkit.io.crowd.details import Details
from regionkit.io.crowd.image_names import plain_path
from regionkit.io.crowd.scenes import Scene, Scenes, add_texts, decimal, xml_bytes

MAX_CLASS_NUMBER = 100_000  # every lower number needs a name
_NOT_IN_A_PATH = re.compile(r'^\.+|[<>:"|?*]')


def yolo_files(scenes: Scenes) -> Iterator[tuple[str, bytes]]:
    """Yield the labels, cut to their images, and the class names."""
    scenes.check_text()
    scenes.check_inside()
    corners = scenes.fractions().clip(0, 1)
    starts, ends = corners[:, :2], corners[:, 2:]
    shapes = np.hstack([(starts + ends) / 2, ends - starts]).tolist()
    numbers = _class_numbers(scenes.classes)
    for stem, scene in _stems(scenes.images).items():
        rows = ((numbers[scenes.labels[row]], *shapes[row]) for row in scene.rows)
        lines = ("{} {:.9f} {:.9f} {:.9f} {:.9f}\n".format(*row) for row in rows)
        yield f"labels/{stem}.txt", "".join(lines).encode()

    named = {number: name for name, number in reversed(numbers.items())}
    names = [named.get(number, str(number)) for number in range(max(named, default=-1) + 1)]
    yield "classes.txt", "".join(f"{name}\n" for name in names).encode()
    # JSON's quoting is also YAML's.
    entries = (f"  {at}: {json.dumps(name, ensure_ascii=False)}\n" for at, name in enumerate(names))
    yield "data.yaml", f"train: images\nval: images\nnames:\n{''.join(entries)}".encode()


def voc_files(scenes: Scenes) -> Iterator[tuple[str, bytes]]:
    """Yield the annotations, cut to their images, and lists of the images and labels."""
    scenes.check_text()
    scenes.check_inside()
    boxes = scenes.pixels().clip(0, scenes.scales())
    boxes[:, :2] += 1  # VOC counts from 1 and includes both ends, so no box is under a pixel
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2])
    stems = _stems(scenes.images)
    for stem, scene in stems.items():
        root = Element("annotation")
        add_texts(root, filename=posixpath.basename(scene.file_name))
        if scene.size:
            add_texts(SubElement(root, "size"), **scene.size, depth=3)
        for row in scene.rows:
            item = SubElement(root, "object")
            add_texts(item, name=scenes.labels[row], pose="Unspecified", truncated=0, difficult=0)
            xmin, ymin, xmax, ymax = map(decimal, boxes[row].tolist())
            add_texts(SubElement(item, "bndbox"), xmin=xmin, ymin=ymin, xmax=xmax, ymax=ymax)
        yield f"Annotations/{stem}.xml", xml_bytes(root)
    yield "ImageSets/Main/train.txt", "".join(f"{stem}\n" for stem in stems).encode()
    # Without this list, CVAT and Datumaro accept only VOC's own twenty classes.
    yield "labelmap.txt", "".join(f"{name}:::\n" for name in sorted(scenes.classes)).encode()


def _class_numbers(classes: Details) -> dict[str, int]:
    """Keep YOLO's own numbers, and labels that are numbers. Others follow, in COCO's order."""
    numbers = {name: entry["yolo"] for name, entry in classes.items() if "yolo" in entry}
    has_two = any("other_yolo" in entry for entry in classes.values())
    if has_two or len(set(numbers.values())) < len(numbers):
        raise InputError(
            "the folders number their classes differently. "
            "Give the file whose numbers to write with --classes (classes)"
        )
    others = sorted(classes.keys() - numbers.keys())
    if not all(map(str.isdecimal, numbers)) and (bare := list(filter(str.isdecimal, others))):
        raise InputError(
            f"the label {bare[0]} is not among the classes' names, and may not be that class's "
            f"number. {NAMING['id']}, or leave out --classes"
        )
    if all(re.fullmatch("0|[1-9][0-9]{0,4}", name) for name in others):
        numbers |= {name: int(name) for name in others}
    else:
        if all(isinstance(classes[name].get("id"), int) for name in others):
            others.sort(key=lambda name: classes[name]["id"])
        first = max(numbers.values(), default=-1) + 1
        numbers |= {name: number for number, name in enumerate(others, first)}
    if (highest := max(numbers.values(), default=0)) > MAX_CLASS_NUMBER:
        raise InputError(f"has the class number {highest}; the limit is {MAX_CLASS_NUMBER:,}")
    return numbers


def _stems(images: list[Scene]) -> dict[str, Scene]:
    """Name each image's file after its photo, by a path that cannot leave the folder."""
    paths = [plain_path(scene.details.get("photo", scene.name)) for scene in images]
    # Absolute paths and addresses lose the folders that they all share.
    rooted = {path for path in paths if re.match(r"/|\w+:/|\.\./", path)}
    levels = zip(*(path.split("/")[:-1] for path in rooted), strict=False)
    shared = sum(len(names[0]) + 1 for names in takewhile(lambda x: len(set(x)) == 1, levels))
    stems, taken = {}, dict[str, str]()
    for scene, path in zip(images, paths, strict=True):
        parts = filter(None, path[shared if path in rooted else 0 :].split("/"))
        stem = "/".join(_NOT_IN_A_PATH.sub("_", part) for part in parts) or "_"
        if (other := taken.setdefault(stem.casefold(), scene.name)) != scene.name:
            raise InputError(f"the images {other} and {scene.name} would share one file")
        stems[stem] = scene
    return stems
