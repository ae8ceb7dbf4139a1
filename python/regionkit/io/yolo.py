"""Reading YOLO's label files, and the files that name their classes."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.documents import expecting, reading
from regionkit.io.files import PathLike, blaming, decoding
from regionkit.io.folders import visible_entries
from regionkit.io.lines import read_lines
from regionkit.io.text import read_text

# In the order in which they are trusted. `classes.txt` lies among the labels, and is not one.
CLASS_FILES = ("data.yaml", "data.yml", "dataset.yaml", "classes.txt", "obj.names", "classes.names")
_SLACK = 0.1  # how far past the image's edge a number may be before it cannot be a share
_POSE_SAMPLE, _POSE_SHARE = 1000, 0.8  # so many rows are tried as poses, and this share must fit


class YoloLabels(NamedTuple):
    """One image's objects."""

    classes: Array  # (N,) int64
    boxes: Array  # (N, 4) float64: x1, y1, x2, y2, as shares of the image's width and height
    scores: Array | None  # (N,) float64, if the rows end in a detector's confidence


class YoloClasses(NamedTuple):
    """What a dataset says of its labels."""

    names: dict[int, str]
    has_keypoints: bool | None = None  # only YAML says


def read_yolo(path: PathLike, has_keypoints: bool | None = False) -> YoloLabels:
    """Read a label file. A row is a class, then a box or a polygon, then perhaps a score.

    A box is its centre, width and height. A polygon gives the box around it. Keypoints after a
    box look like a polygon, so only `has_keypoints` tells them apart.
    """
    rows = []
    with blaming(path):
        for number, line in read_lines(path).items():
            with reading(f"line {number}", "a YOLO label"):
                rows.append(_parse_row(_numbers(line)[: 5 if has_keypoints else None]))
        scores = [score for _, _, score in rows if score is not None]
        if 0 < len(scores) < len(rows):
            raise InputError("has a score on only some of its lines")
    return YoloLabels(
        np.array([row[0] for row in rows], np.int64),
        np.array([row[1] for row in rows], np.float64).reshape(-1, 4),
        np.array(scores) if scores else None,
    )


def check_not_poses(paths: Iterable[PathLike]) -> None:
    """Refuse a dataset whose rows could as well be a box and keypoints as a polygon.

    Many polygons fit both readings, but poses nearly all do, and they all have one length.
    """
    rows: list[list[float]] = []
    for path in paths:
        with blaming(path):
            lines = read_lines(path).values()
        with suppress(ValueError):  # `read_yolo` names the line
            rows += [_numbers(line)[1:] for line in lines]
        if len(rows) >= _POSE_SAMPLE or any(len(r) < 6 or len(r) != len(rows[0]) for r in rows):
            break
    if len(set(map(len, rows))) == 1 and np.mean([*map(_fits_pose, rows)]) >= _POSE_SHARE:
        raise InputError(
            "has rows that may be polygons, or boxes with keypoints. Put the dataset's data.yaml "
            "beside them: one with kpt_shape means keypoints, and one without means polygons"
        )


def find_classes(folder: PathLike) -> YoloClasses:
    """Read the nearest class file in a folder of labels or the two above it, if there is one."""
    folder = Path(folder).absolute()
    for place in [folder, *folder.parents][:3]:
        with blaming(place):
            files = {entry.name.lower(): entry.path for entry in visible_entries(place)}
        if found := [files[name] for name in CLASS_FILES if name in files]:
            return read_classes(found[0])
    return YoloClasses({})


def read_classes(path: PathLike) -> YoloClasses:
    """Read Ultralytics' YAML, or text with a class name on each line."""
    with blaming(path), expecting("YOLO's class names"):
        text = read_text(path)
        if Path(path).suffix.lower() not in (".yaml", ".yml"):
            lines = enumerate(map(str.strip, text.strip().splitlines()))
            return YoloClasses({number: name for number, name in lines if name})
        import yaml  # most runs read none

        with decoding():
            content = yaml.load(text, yaml.BaseLoader)  # all text, so a class "no" is not False
        names = content["names"]
        if isinstance(names, list):
            names = dict(enumerate(names))
        numbered = {int(number): name.strip() for number, name in names.items()}
        return YoloClasses(numbered, "kpt_shape" in content)


def _numbers(line: str) -> list[float]:
    cells = line.replace(";", " ").split()
    if len(cells) < 5 or any(cell.endswith(",") for cell in cells):
        cells = line.replace(",", " ").split()
    return [float(cell.replace(",", ".")) for cell in cells]  # any comma left is a decimal mark


def _fits_pose(numbers: list[float]) -> bool:
    """Tell whether these are a box in the image, and points near it, and perhaps a score."""
    centre, size, rest = np.array(numbers[:2]), np.array(numbers[2:4]), numbers[4:]
    if len(rest) < 2 or (abs(centre - 0.5) + size / 2 > 0.51).any():
        return False
    for step in 2, 3:  # a third number says how visible the point is
        points = np.reshape(rest[: len(rest) // step * step], (-1, step))
        is_near = (abs(points[:, :2] - centre) <= size * (0.5 + _SLACK)).all(axis=1)
        is_hidden = ~points[:, :2].any(axis=1) | (points[:, 2:] < 0.5).any(axis=1)
        if len(rest) % step < 2 and is_near.any() and (is_near | is_hidden).all():
            return True
    return False


def _parse_row(numbers: list[float]) -> tuple[int, list[float], float | None]:
    if len(numbers) < 5:
        raise InputError(f"has {len(numbers)} numbers, but a class and a box take 5")
    label, *shape = numbers
    if not (label.is_integer() and 0 <= label < 2**31):
        raise InputError(f"starts with {label:g}, which is not a class number")
    score = shape.pop() if len(shape) % 2 else None
    if score is not None and not 0 <= score <= 1:
        raise InputError(f"ends in {score:g}, which is not a score from 0 to 1")
    for value in shape:
        if not -_SLACK <= value <= 1 + _SLACK:
            raise InputError(f"has {value:g}, but YOLO gives shares of the image, from 0 to 1")
    if len(shape) > 4:
        xs, ys = shape[0::2], shape[1::2]
        return int(label), [min(xs), min(ys), max(xs), max(ys)], score
    x, y, width, height = shape
    if width < 0 or height < 0:
        raise InputError("has a negative width or height")
    return int(label), [x - width / 2, y - height / 2, x + width / 2, y + height / 2], score
