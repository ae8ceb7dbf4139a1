"""Writing a consensus, in the format that the file's extension names."""

import json
from importlib import import_module
from pathlib import Path

from regionkit.consensus.results import Columns, Groups
from regionkit.io.crowd.coco import as_coco
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.tables import PARQUET_SUFFIXES
from regionkit.io.delimited import write_delimited
from regionkit.io.files import FileError, PathLike, writing

SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_format(path: PathLike) -> None:
    """Refuse, before any work is done, a format that cannot be written."""
    suffix = Path(path).suffix.lower()
    if suffix in PARQUET_SUFFIXES:
        import_module("regionkit.io.crowd.parquet")
    elif suffix not in (*SEPARATORS, ".json"):
        raise FileError(f"{path}: needs the extension .csv, .tsv, .parquet or .json")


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
