"""How a semantic result is laid out for a reader."""

from typing import TYPE_CHECKING, Any

from regionkit._base.arrays import Array
from regionkit._base.bootstrap import Interval
from regionkit._base.tables import Cell, Table
from regionkit.semantic.measures import SCORES

if TYPE_CHECKING:
    from regionkit.semantic.result import SemanticResult


def result_tables(result: "SemanticResult") -> list[Table]:
    """Return the tables that have any rows. The summary is last."""
    worst: list[list[Cell]] = [[image.name, image.miou] for image in result.worst[:5]]
    totals: list[list[Cell]] = [[*item] for item in (result.summary() | result.counts()).items()]
    tables = [
        _class_table(result),
        _named_rows("Categories", "Category", result.category_names, _scores(result, "category")),
        result.confusions(),
        *(
            result.cases.tables()
            if result.cases
            else [Table("Worst images", ["Image", "mIoU"], worst)]
        ),
        Table(result.dataset or "Summary", ["Score", "Value"], totals, " ".join(result.notes())),
    ]
    return [table for table in tables if table.rows]


def own_intervals(result: "SemanticResult") -> tuple[dict[str, Interval | None], ...]:
    """Return, by field, the intervals of the scores, and those of their lead over the baseline."""
    cases = result.cases
    intervals = {"miou": result.interval, **((cases and cases.intervals) or {})}
    differences = {"miou": result.difference, **((cases and cases.differences) or {})}
    return intervals, differences


def summary_scores(result: "SemanticResult") -> dict[str, float]:
    """Return, by label, the scores of the whole dataset, each above its intervals."""
    cases, (intervals, differences) = result.cases, own_intervals(result)
    rows: dict[str, float] = {}
    for score in SCORES:
        if score.per != "dataset" or (value := getattr(result, score.field)) is None:
            continue
        rows |= {score.label: value, **_interval_rows(score.label, intervals.get(score.field))}
        if difference := differences.get(score.field):
            name = f"{score.label} difference" if cases else "Difference"
            rows[f"{score.label} less the baseline's"] = difference.estimate
            rows |= _interval_rows(name, difference)
    return rows


def _scores(result: "SemanticResult", per: str) -> dict[str, Any]:
    return {score.label: getattr(result, score.field) for score in SCORES if score.per == per}


def _class_table(result: "SemanticResult") -> Table:
    columns = _scores(result, "class") | {"Pixels": result.true_pixels}
    title = "Classes, with the pixels of all cases pooled" if result.cases else "Classes"
    table = _named_rows(title, "Class", result.class_names, columns)
    rows = [row for row, iou in zip(table.rows, result.iou, strict=True) if iou >= 0]
    absent = len(result.class_names) - len(rows)
    note = f"Not shown, being absent or void: {absent} of {len(result.class_names)} classes."
    return Table(table.title, table.columns, rows, note if absent else "")


def _named_rows(
    title: str, heading: str, names: tuple[str, ...], columns: dict[str, Array | None]
) -> Table:
    shown = {name: column.tolist() for name, column in columns.items() if column is not None}
    return Table(title, [heading, *shown], list(zip(names, *shown.values(), strict=True)))


def _interval_rows(name: str, interval: Interval | None) -> dict[str, float]:
    if interval is None:
        return {}
    label = f"{name}, {100 * interval.confidence:g}% interval"
    return {f"{label} from": interval.low, f"{label} to": interval.high}
