"""A comparison of foreground methods, as the files that go into a paper or a spreadsheet."""

import dataclasses
from collections.abc import Sequence

from regionkit._base.errors import InputError
from regionkit._base.tables import Table
from regionkit.foreground.comparison import ForegroundComparison
from regionkit.foreground.measures import MEASURE_OF, MEASURES
from regionkit.io.files import PathLike
from regionkit.report.table_files import Ranked, write_csv, write_scores

_FACTS = ("method", "dataset", "images", "empty_truths", "resized", "unpaired")
_RANKING = {
    label: Ranked("low" if m.lower_is_better else "high", m.symbols()[score])
    for m in MEASURES
    for score, label in m.labels().items()
}


def write_table(
    path: PathLike,
    comparison: ForegroundComparison,
    *,
    columns: Sequence[str] | str | None = None,
    digits: int = 3,
) -> None:
    """Write a comparison as a table of methods and scores.

    Parameters
    ----------
    path
        A `.csv` or `.json` file holds every score with every digit. A `.md` or `.tex` file marks
        the best three in each column.
    comparison
        From `evaluate_foreground`.
    columns
        The scores in Markdown and LaTeX, such as "e_max", or a set such as "dis5k". By default,
        all.
    digits
        Their decimal places. HCE is a whole number.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> from regionkit.report.foreground_tables import write_table
    >>> comparison = rk.evaluate_foreground("foreground/sharp", "foreground/truth")
    >>> write_table("table.tex", comparison, columns=["s_measure", "e_max", "mae"])
    """
    chosen = comparison.columns(columns or ())
    fields = [*_FACTS, *comparison[0].scores]
    if any(result.videos for result in comparison):
        fields += ["average", "videos"]
    record = Table(
        "", fields, [[getattr(result, name) for name in fields] for result in comparison]
    )
    tables = [_with_whole_counts(comparison.table(d, chosen), chosen) for d in comparison.datasets]
    write_scores(path, comparison, record, tables, _RANKING, digits)


def _with_whole_counts(table: Table, scores: list[str]) -> Table:
    are_counts = [False, *(MEASURE_OF[score].is_count for score in scores)]
    rows = [
        [
            round(cell) if is_count and isinstance(cell, float) else cell
            for cell, is_count in zip(row, are_counts, strict=True)
        ]
        for row in table.rows
    ]
    return dataclasses.replace(table, rows=rows)


def write_per_image(path: PathLike, comparison: ForegroundComparison) -> None:
    """Write a table with a row for each method and image.

    Parameters
    ----------
    path
        A `.csv` file.
    comparison
        From `evaluate_foreground` with `per_image=True`.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> from regionkit.report.foreground_tables import write_per_image
    >>> comparison = rk.evaluate_foreground("foreground/sharp", "foreground/truth", per_image=True)
    >>> write_per_image("images.csv", comparison)
    """
    rows = []
    for result in comparison:
        if result.per_image is None or result.names is None:
            raise InputError("comparison has no per-image scores: evaluate with per_image=True")
        scores = (column.tolist() for column in result.per_image.values())
        rows += [
            (result.method, result.dataset, *r) for r in zip(result.names, *scores, strict=True)
        ]
    write_csv(path, Table("", ["method", "dataset", "image", *comparison[0].scores], rows))
