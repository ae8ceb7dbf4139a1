"""Semantic scores, as the files that go into a paper or a spreadsheet."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from regionkit._base.checks import one_of
from regionkit._base.tables import Cell, Table
from regionkit.io.files import PathLike
from regionkit.report.table_files import Ranked, write_scores
from regionkit.semantic import SemanticComparison, SemanticResult
from regionkit.semantic.measures.measure import Score


def write_semantic_table(
    path: PathLike,
    result: SemanticResult | SemanticComparison,
    *,
    columns: Sequence[str] | None = None,
    digits: int = 2,
) -> None:
    """Write a table with a row for each model.

    Parameters
    ----------
    path
        A `.csv` or `.json` file holds every score, from 0 to 1 and with every digit. A `.md` or
        `.tex` file is in percent, and marks the best three in each column.
    result
        One model's scores, or several models'.
    columns
        The scores in Markdown and LaTeX, by their fields: "miou" is one column, and "iou" one for
        each class. By default, those that papers report.
    digits
        Their decimal places.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> from regionkit.report.semantic_tables import write_semantic_table
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> write_semantic_table("table.tex", result, columns=["miou", "iou"])
    """
    models = (
        SemanticComparison((result,), (None,)) if isinstance(result, SemanticResult) else result
    )
    known = {score.field: score for per in ("dataset", "class") for score in models.computed(per)}
    chosen = [known[one_of(name, "each of columns", known)] for name in columns or ()]
    chosen = chosen or [score for score in known.values() if score.is_headline]

    overall = [score for score in chosen if score.per == "dataset"]
    summary = _in_percent(models.summary(overall), [s.label for s in overall if s.is_share])
    tables = [summary]
    ranking = {score.label: _ranked(score) for score in overall}
    for score in chosen:
        if score.per == "class":
            table = models.by_class(score)
            tables.append(_in_percent(table, table.columns if score.is_share else ()))
            ranking[table.title] = _ranked(score)
    tables.append(_in_percent(models.intervals(), ["Difference", "From", "To"]))
    if Path(path).suffix.lower() != ".tex":  # its one tabular has one row for each model
        tables.append(_in_percent(confusions := models.confusions(), confusions.columns))
    shown = [table for table in tables if table.rows and table.columns[1:]]
    shown[0] = replace(shown[0], note=f"Shares are in percent. {summary.note}")
    write_scores(path, result, _record(models), shown, ranking, digits)


def _ranked(score: Score) -> Ranked:
    return Ranked("high" if score.is_higher_better else "low")


def _in_percent(table: Table, columns: Collection[str]) -> Table:
    scaled = set(columns)
    rows = [
        [
            100 * cell if name in scaled and isinstance(cell, float) else cell
            for name, cell in zip(table.columns, row, strict=True)
        ]
        for row in table.rows
    ]
    return replace(table, rows=rows)


def _record(models: SemanticComparison) -> Table:
    """Return every score in one wide table, under its field's name."""
    records: list[dict[str, Cell]] = [
        {
            "method": result.method,
            "dataset": result.dataset,
            "images": result.images,
            **result.to_scalars(),
            **{
                f"against_best{end}": getattr(interval, field, None) for end, field in _ENDS.items()
            },
            **result.to_scalars(per_class=True),
        }
        for result, interval in zip(models, models.against_best, strict=True)
    ]
    return Table("", list(records[0]), [[row.get(key) for key in records[0]] for row in records])


_ENDS = {"": "estimate", "_low": "low", "_high": "high"}
