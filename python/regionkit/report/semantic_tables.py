"""Semantic scores, as the files that go into a paper or a spreadsheet."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from regionkit._base.bootstrap import Interval
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._base.tables import Cell, Table
from regionkit.io.files import PathLike
from regionkit.io.geometry import spelt
from regionkit.report.table_files import Ranked, write_csv, write_scores
from regionkit.semantic import SemanticComparison, SemanticResult
from regionkit.semantic.measures.measure import Score
from regionkit.semantic.result_tables import own_intervals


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
        `.tex` file has shares in percent, and marks the best three in each column.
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
    models = _as_models(result)
    known = {score.field: score for score in models.computed("dataset", "class", "region")}
    chosen = [known[one_of(name, "each of columns", known)] for name in columns or ()]
    chosen = chosen or models.headlines("dataset", "class", "region")
    is_latex = Path(path).suffix.lower() == ".tex"  # its one tabular has one row for each model

    overall = [score for score in chosen if score.per == "dataset"]
    summary = _in_percent(models.summary(overall), [s.label for s in overall if s.is_share])
    tables = [summary]
    ranking = {score.label: _ranked(score) for score in overall}
    for score in chosen:
        if score.per != "dataset":
            table = models.by_class(score)
            tables.append(_in_percent(table, table.columns if score.is_share else ()))
            ranking[table.title] = _ranked(score)
    compared = [score for score in models.compared() if score in chosen] or models.compared()
    for score in compared[:1] if is_latex else compared:
        for table in models.intervals(score), *_asked_intervals(models, score):
            tables.append(_in_percent(table, table.columns if score.is_share else ()))
    if not is_latex:
        tables.append(_in_percent(confusions := models.confusions(), confusions.columns))
    shown = [table for table in tables if table.rows and table.columns[1:]]
    shown[0] = replace(shown[0], note=f"Shares are in percent. {summary.note}")
    write_scores(path, result, _record(models), shown, ranking, digits)


def write_case_table(path: PathLike, result: SemanticResult | SemanticComparison) -> None:
    """Write a row for each model, case and class that either side has.

    Parameters
    ----------
    path
        A `.csv` file.
    result
        One model's scores or several models', made with `surface=True`.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> from regionkit.report.semantic_tables import write_case_table
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", 5, surface=True)
    >>> write_case_table("cases.csv", result)
    """
    rows: list[list[Cell]] = []
    for model in _as_models(result):
        if (cases := model.cases) is None:
            raise InputError("result has no scores for each case: score it with surface=True")
        scores = {
            label.lower(): getattr(cases, field).tolist() for field, label in cases.labels().items()
        }
        status = np.select([cases.missed, cases.extra], ["missed", "extra"], "found").tolist()
        for case, label in np.argwhere(cases.dice >= 0).tolist():
            where = model.method, cases.names[case], cases.class_names[label], status[case][label]
            spacing = spelt(cases.spacing[case]) if cases.spacing else None
            settings = cases.convention, cases.tolerance[label], spacing
            rows.append([*where, *(own[case][label] for own in scores.values()), *settings])
    columns = ["method", "case", "class", "status", *scores, "convention", "tolerance", "spacing"]
    write_csv(path, Table("", columns, rows))


def _asked_intervals(models: SemanticComparison, score: Score) -> Iterator[Table]:
    """Yield the tables of `--bootstrap` and `--baseline`. They have no rows without those."""
    kinds = (score.label, "with its 95% interval"), ("Difference", "less the baseline's")
    for (column, title), found in zip(
        kinds, zip(*map(own_intervals, models), strict=True), strict=True
    ):
        named = zip(models.methods, (own.get(score.field) for own in found), strict=True)
        rows: list[list[Cell]] = [[m, x.estimate, x.low, x.high] for m, x in named if x]
        yield Table(f"{score.label} {title}", ["Method", column, "From", "To"], rows)


def _as_models(result: SemanticResult | SemanticComparison) -> SemanticComparison:
    if isinstance(result, SemanticComparison):
        return result
    return SemanticComparison((result,), (None,), (None,) if result.cases else ())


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
    records: list[dict[str, Cell]] = []
    for at, result in enumerate(models):
        record: dict[str, Cell] = {
            "method": result.method,
            "dataset": result.dataset,
            "images": result.images,
            **({"convention": result.convention} if result.cases else {}),
            **result.to_scalars(),
            **_interval_cells("against_best", models.against_best[at]),
        }
        for score in models.compared() if models.cases_against_best else ():
            interval = (models.cases_against_best[at] or {}).get(score.field)
            record |= _interval_cells(f"{score.field}_against_best", interval)
        for kind, found in zip(
            ("interval", "against_baseline"), own_intervals(result), strict=True
        ):
            for field, interval in found.items():
                record |= _interval_cells(f"{field}_{kind}", interval) if interval else {}
        records.append(record | result.to_scalars(per_class=True))
    return Table("", list(records[0]), [[row.get(key) for key in records[0]] for row in records])


def _interval_cells(name: str, interval: Interval | None) -> dict[str, Cell]:
    ends = {"": "estimate", "_low": "low", "_high": "high"}
    return {name + end: getattr(interval, field, None) for end, field in ends.items()}
