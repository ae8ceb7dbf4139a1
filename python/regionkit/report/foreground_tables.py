"""A comparison of foreground methods, as the files that go into a paper or a spreadsheet."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path

from regionkit._base.checks import one_of, whole_number
from regionkit._base.errors import InputError
from regionkit._base.tables import Table
from regionkit.foreground.result import ForegroundComparison, lower_is_better, score_label
from regionkit.io.files import FileError, PathLike, writing
from regionkit.report.table_files import Directions, as_csv, as_latex, as_markdown

SUFFIXES = (".csv", ".json", ".md", ".tex")
_FACTS = ("method", "dataset", "images", "empty_truths", "resized", "unpaired")


def table_format(path: PathLike, suffixes: Sequence[str] = SUFFIXES) -> str:
    """Return the extension of a file to be written, if it is among `suffixes`."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise FileError(f"{path}: must end in {' or '.join(suffixes)}")
    return suffix


def write_table(
    path: PathLike,
    comparison: ForegroundComparison,
    *,
    columns: Sequence[str] | None = None,
    digits: int = 3,
) -> None:
    """Write a `.csv`, `.json`, `.md` or `.tex` file.

    CSV and JSON hold everything. Markdown and LaTeX hold the scores named in `columns`, rounded to
    `digits`, with the best three of each marked.
    """
    suffix, scores = table_format(path), list(comparison[0].scores)
    if suffix == ".json":
        text = json.dumps(comparison.to_dict(), allow_nan=False) + "\n"
    elif suffix == ".csv":
        rows = [[getattr(result, name) for name in (*_FACTS, *scores)] for result in comparison]
        text = as_csv(Table("", [*_FACTS, *scores], rows))
    else:
        chosen = [one_of(name, "each of columns", scores) for name in columns or scores]
        directions: Directions = {
            score_label(s): "low" if lower_is_better(s) else "high" for s in chosen
        }
        digits = whole_number(digits, "digits", 1, 15)
        tables = [dataclasses.replace(table, digits=digits) for table in comparison.tables(chosen)]
        text = (as_markdown if suffix == ".md" else as_latex)(tables, directions)
    _write(path, text)


def write_per_image(path: PathLike, comparison: ForegroundComparison) -> None:
    """Write a `.csv` with a row for each method and image."""
    table_format(path, [".csv"])
    rows = []
    for result in comparison:
        if result.per_image is None or result.names is None:
            raise InputError("comparison has no per-image scores: evaluate with per_image=True")
        scores = (column.tolist() for column in result.per_image.values())
        rows += [
            (result.method, result.dataset, *r) for r in zip(result.names, *scores, strict=True)
        ]
    _write(path, as_csv(Table("", ["method", "dataset", "image", *comparison[0].scores], rows)))


def _write(path: PathLike, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode(errors="backslashreplace"))  # a file's name need not be Unicode
