"""Reading gold boxes, with the column names that were given for a crowd."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.reading import read_crowd
from regionkit.io.files import FileError
from regionkit.io.headers import HeaderError


def read_gold(path: Path, named: Mapping[str, str], **options: Any) -> Crowd:
    """Try the crowd's names, and then usual ones. Labels in doubt are left out."""

    def read(columns: Mapping[str, str]) -> Crowd:
        unused = {"annotator": "", "score": ""}
        return read_crowd(path, columns={**columns, **unused}, lookalikes="keep", **options)

    with suppress(FileError):
        return read(named)
    try:
        return read({**named, "label": ""})
    except FileError as error:
        if not isinstance(error.__cause__, HeaderError):
            raise
    with suppress(FileError):
        return read({})
    return read({"label": ""})


def is_coco_dataset(gold: Crowd) -> bool:
    """Tell whether gold has both names and ids for its categories."""
    return gold.numbering is None and any("id" in entry for entry in gold.label_details.values())
