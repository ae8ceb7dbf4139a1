"""Writing a consensus, in a named format or in the one that the file's extension names."""

import json
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypeAlias, get_args

from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit.consensus.groups import Groups
from regionkit.consensus.table import Columns
from regionkit.io.crowd.coco_output import as_coco, as_coco_results
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.for_review import cvat_document, label_studio_setup, label_studio_tasks
from regionkit.io.crowd.for_training import voc_files, yolo_files
from regionkit.io.crowd.output_folder import check_folder, write_folder
from regionkit.io.crowd.scenes import DESCRIPTION, Scenes
from regionkit.io.crowd.tables import PARQUET_SUFFIXES
from regionkit.io.delimited import write_delimited
from regionkit.io.files import PathLike, blaming, by_suffix, check_kind, starts_like, writing

BoxFormat: TypeAlias = Literal["coco", "coco-results", "cvat", "label-studio", "voc", "yolo"]
FOLDERS = {"yolo": yolo_files, "voc": voc_files}
SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".xml": "cvat",
    **dict.fromkeys(PARQUET_SUFFIXES, "parquet"),
}
TABLES = ("csv", "tsv", "parquet")

# How our own tables and documents begin.
_HEADER = rb"image.x1.y1.x2.y2.label.support.votes|annotator.score.precision|image.dispute.viewers"
_JSON = (
    rf'(\[{{"meta"|{{"info"): {{"description": "{DESCRIPTION}"|{{"(annotator|image)": \['
    r'|\[{"image_id": [^{}]*"label_share"|\[\]$'
).encode()
_XML = rf"(<\?xml[^>]*>\s<annotations>.{{,80}}<name>|<View>\s*<!--){DESCRIPTION}".encode()


def write_table(
    path: PathLike,
    result: Columns,
    source: Crowd | None = None,
    *,
    format: BoxFormat | None = None,
    image_url: str = "",
) -> None:
    """Write a consensus, or one of its tables.

    Parameters
    ----------
    path
        A .csv, .tsv, .parquet or .json file, or for boxes .xml. Their JSON is COCO, and XML CVAT.
    result
        A `Consensus`, its `dropped`, `annotators` or `review`, or a table of a `BoxAgreement`.
    source
        What `read_crowd` gave. It has the images' sizes and ids, and the images without boxes.
    format
        For boxes: "yolo" or "voc", for which `path` is a folder, or "label-studio", "cvat", "coco"
        or "coco-results".
    image_url
        For Label Studio: what to put before each photo's name, to make its address.

    Examples
    --------
    >>> from regionkit.io.crowd import read_crowd, write_table
    >>> crowd = read_crowd("crowd.csv", photos="photos")
    >>> write_table("merged.csv", crowd.aggregate())
    >>> write_table("dataset", crowd.aggregate(), crowd, format="yolo")
    >>> len(read_crowd("merged.csv").boxes), len(read_crowd("dataset").boxes)
    (24, 24)
    """
    kind = choose_format(path, format, isinstance(result, Groups))
    if kind in TABLES or not isinstance(result, Groups):
        with writing(path) as file:
            _write_columns(file, result, kind)
        return
    with blaming(path):
        scenes = Scenes(result, source, f"the {kind} format")
        if kind in FOLDERS:
            write_folder(path, FOLDERS[kind](scenes))
            return
        documents = {Path(path): _document(scenes, kind, image_url)}
        if kind == "label-studio":
            documents[setup_path(path)] = label_studio_setup(scenes)
    for target, content in documents.items():
        with writing(target) as file:
            file.write(content)


def choose_format(path: PathLike, format: BoxFormat | None, of_boxes: bool) -> str:
    """Return the format that a file gets."""
    kind = one_of(format, "format", (None, *get_args(BoxFormat)))
    if kind is None and of_boxes and not Path(path).suffix:
        raise InputError(f"{path}: has no extension. For a folder, give --format yolo or voc")
    if kind is not None and kind not in FOLDERS:
        by_suffix(path, {".xml" if kind == "cvat" else ".json": kind})
    chosen = kind or by_suffix(path, SUFFIXES)
    if not of_boxes and chosen not in (*TABLES, "json"):
        raise InputError(f"{path}: the {chosen} format holds only boxes")
    return "coco" if of_boxes and chosen == "json" else chosen


def check_writable(path: PathLike, kind: str) -> None:
    """Refuse, before any work is done, to replace something other than an earlier output."""
    if kind in FOLDERS:
        check_folder(path)
        return
    is_ours: Callable[[BinaryIO], bool] = starts_like(
        _HEADER if kind in TABLES else _XML if kind == "cvat" else _JSON
    )
    if kind == "parquet":
        _parquet()  # says which extra is missing
        is_ours = _is_our_parquet
    check_kind(path, "a consensus table", is_ours)
    if kind == "label-studio":
        check_kind(setup_path(path), "a labelling setup", starts_like(_XML))


def setup_path(tasks: PathLike) -> Path:
    """Return where the labelling setup goes, which is beside Label Studio's tasks."""
    return Path(tasks).with_suffix(".label_config.xml")


def _write_columns(file: BinaryIO, result: Columns, kind: str) -> None:
    if kind == "parquet":
        _parquet().write_parquet(file, result.to_columns())
    elif kind == "json":
        file.write(json.dumps(result.to_dict(), allow_nan=False).encode())
    else:
        write_delimited(file, result.to_columns(), "," if kind == "csv" else "\t")


def _document(scenes: Scenes, kind: str, image_url: str) -> bytes:
    if kind == "cvat":
        return cvat_document(scenes)
    if kind == "label-studio":
        return label_studio_tasks(scenes, image_url)
    content = as_coco(scenes) if kind == "coco" else as_coco_results(scenes)
    return json.dumps(content, allow_nan=False).encode()


def _parquet() -> Any:
    return import_module("regionkit.io.crowd.parquet")


def _is_our_parquet(file: BinaryIO) -> bool:
    return bool(re.match(_HEADER, ",".join(_parquet().column_names(file)).encode()))
