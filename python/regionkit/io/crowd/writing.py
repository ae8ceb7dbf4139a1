"""Writing a consensus, in the format that the file's extension names."""

import json
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from regionkit.consensus.result import Columns, Groups
from regionkit.io.crowd.coco import DESCRIPTION, as_coco
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.tables import PARQUET_SUFFIXES
from regionkit.io.delimited import write_delimited
from regionkit.io.files import FileError, PathLike, check_kind, starts_like, writing

SEPARATORS = {".csv": ",", ".tsv": "\t"}
# Each table that we write has one of these columns, and no one else's does.
OWN_COLUMNS = ("label_share", "bias_x1", "dispute")


def check_format(path: PathLike) -> None:
    """Refuse, before any work is done, a format that cannot be written."""
    suffix = Path(path).suffix.lower()
    if suffix in PARQUET_SUFFIXES:
        import_module("regionkit.io.crowd.parquet")
    elif suffix not in (*SEPARATORS, ".json"):
        raise FileError(f"{path}: needs the extension .csv, .tsv, .parquet or .json")


def check_replaceable(path: PathLike) -> None:
    """Refuse to replace anything but an earlier output, such as the annotations."""

    def is_our_parquet(file: BinaryIO) -> bool:
        from regionkit.io.crowd.parquet import column_names

        return not set(column_names(file)).isdisjoint(OWN_COLUMNS)

    header = rf"[^\n]*\b({'|'.join(OWN_COLUMNS)})\b"
    document = rf'{{("info": {{"description": "{DESCRIPTION}"|"(annotator|image)": \[)'
    tests = {".json": starts_like(document.encode())}
    tests |= dict.fromkeys(SEPARATORS, starts_like(header.encode()))
    check_kind(path, "a consensus table", tests.get(Path(path).suffix.lower(), is_our_parquet))


def write_table(path: PathLike, result: Columns, source: Crowd | None = None) -> None:
    """Write a consensus, or its `dropped`, `annotators` or `review`, as CSV, TSV, Parquet or JSON.

    The JSON of boxes is COCO, which takes its images' sizes and ids from `source`.
    """
    check_format(path)
    suffix = Path(path).suffix.lower()
    with writing(path) as file:
        if suffix in SEPARATORS:
            write_delimited(file, result.to_columns(), SEPARATORS[suffix])
        elif suffix in PARQUET_SUFFIXES:
            from regionkit.io.crowd.parquet import write_parquet

            write_parquet(file, result.to_columns())
        else:
            content = as_coco(result, source) if isinstance(result, Groups) else result.to_dict()
            file.write(json.dumps(content, allow_nan=False).encode())
