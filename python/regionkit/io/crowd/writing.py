"""Writing a consensus, in the format that the file's extension names."""

import json
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from regionkit.consensus.groups import Groups
from regionkit.consensus.table import Columns
from regionkit.io.crowd.coco import DESCRIPTION, as_coco
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.tables import PARQUET_SUFFIXES
from regionkit.io.delimited import write_delimited
from regionkit.io.files import PathLike, by_suffix, check_kind, starts_like, writing

# How our own tables and documents begin.
_HEADER = rb"image.x1.y1.x2.y2.label.support.votes|annotator.score.precision|image.dispute.viewers"
_DOCUMENT = rf'{{("info": {{"description": "{DESCRIPTION}"|"(annotator|image)": \[)'.encode()


class Format(NamedTuple):
    """How to write a result, and how to tell that a file is one."""

    write: Callable[[BinaryIO, Columns, Crowd | None], object]
    is_ours: Callable[[BinaryIO], bool]


def write_table(path: PathLike, result: Columns, source: Crowd | None = None) -> None:
    """Write a consensus, or one of its tables.

    Parameters
    ----------
    path
        A .csv, .tsv, .parquet or .json file. The JSON of boxes is COCO.
    result
        A `Consensus`, or its `dropped`, `annotators` or `review`.
    source
        What `read_crowd` gave. COCO takes its images' sizes and ids from it.

    Examples
    --------
    >>> from regionkit.io.crowd import read_crowd, write_table
    >>> write_table("merged.csv", read_crowd("crowd.csv").aggregate())
    >>> len(read_crowd("merged.csv").boxes)
    24
    """
    write = by_suffix(path, FORMATS).write
    with writing(path) as file:
        write(file, result, source)


def check_writable(path: PathLike) -> None:
    """Refuse, before any work is done, an unknown format or a file that holds something else."""
    if (chosen := by_suffix(path, FORMATS)) is PARQUET:
        _parquet()  # says which extra is missing
    check_kind(path, "a consensus table", chosen.is_ours)


def _delimited(separator: str) -> Format:
    return Format(
        lambda file, result, _: write_delimited(file, result.to_columns(), separator),
        starts_like(_HEADER),
    )


def _write_json(file: BinaryIO, result: Columns, source: Crowd | None) -> None:
    content = as_coco(result, source) if isinstance(result, Groups) else result.to_dict()
    file.write(json.dumps(content, allow_nan=False).encode())


def _parquet() -> Any:
    return import_module("regionkit.io.crowd.parquet")


PARQUET = Format(
    lambda file, result, _: _parquet().write_parquet(file, result.to_columns()),
    lambda file: bool(re.match(_HEADER, ",".join(_parquet().column_names(file)).encode())),
)
FORMATS = {
    ".csv": _delimited(","),
    ".tsv": _delimited("\t"),
    ".json": Format(_write_json, starts_like(_DOCUMENT)),
    **dict.fromkeys(PARQUET_SUFFIXES, PARQUET),
}
