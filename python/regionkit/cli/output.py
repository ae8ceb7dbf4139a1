"""Where a result goes: the terminal, as tables or JSON, and table files."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._base.results import Result
from regionkit.io.files import by_suffix, check_kind, check_output, starts_like

JsonFlag: TypeAlias = Annotated[
    bool, Parameter(name="--json", help="Print the result as one JSON object.")
]


def check_tables(
    out: Sequence[Path], per_image: Path | None, digits: int, starts: Mapping[str, bytes]
) -> None:
    """Refuse, before the run, tables that could not be written after it.

    `starts` says how each kind of the command's tables starts. Only such a file is overwritten.
    """
    files = {path: by_suffix(path, starts) for path in out}
    if per_image:
        files[per_image] = by_suffix(per_image, {".csv": starts[".csv"]})
        if per_image.resolve() in map(Path.resolve, out):
            raise InputError(f"{per_image}: is given to both --out and --per-image")
    for path, start in files.items():
        check_output(path)
        check_kind(path, "a table of scores", starts_like(start))
    whole_number(digits, "--digits", 1, 15)


def show(result: Result, as_json: bool) -> None:
    """Print `result` on standard output."""
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else result, flush=True)
