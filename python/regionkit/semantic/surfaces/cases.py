"""Dice and surface distances of many cases, as medical papers report them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.bootstrap import Interval
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.scores import Absent, distinct, exact_mean, mean
from regionkit.semantic.surfaces.result import SurfaceDistances

SHARES = "dice", "nsd"
_ARRAYS = "dice", "hd95", "assd", "nsd", "hd", "hd_percentile", "missed", "extra"
_WORST_SHOWN = 5


@dataclass(frozen=True, repr=False, eq=False)
class CaseScores(Result):
    """Every case's scores, as `SemanticResult.cases` holds them.

    Attributes
    ----------
    names, class_names : tuple of str
        The cases, and the classes or regions.
    dice, hd95, assd, nsd, hd, hd_percentile, missed, extra : ndarray
        As in `SurfaceDistances`, with a row for each case.
    statistics : dict
        For each score, each class's "mean", "std" (of a sample) and "median" over the cases.
    convention, percentile, tolerance, absent
        The settings.
    spacing : tuple or None
        Of each case. If it is None, distances are in pixels.
    averaged : ndarray
        Whether each class enters a case's mean.
    intervals, differences : dict or None
        From the command's `--bootstrap` and `--baseline`: each mean, and it less the baseline's.
    files : tuple
        Each case's `pred` and `truth` paths, for the result's `read_masks`.
    """

    names: tuple[str, ...]
    class_names: tuple[str, ...]
    dice: Array
    hd95: Array
    assd: Array
    nsd: Array
    hd: Array
    hd_percentile: Array
    missed: Array
    extra: Array
    statistics: dict[str, dict[str, Array]]
    convention: str
    percentile: float
    tolerance: tuple[float, ...]
    absent: Absent
    spacing: tuple[tuple[float, ...], ...] | None
    averaged: Array
    intervals: dict[str, Interval] | None = None
    differences: dict[str, Interval] | None = None
    files: tuple[ImageFiles, ...] = field(default=(), repr=False, compare=False)

    @classmethod
    def gather(
        cls,
        files: Sequence[ImageFiles],
        found: Sequence[SurfaceDistances],
        has_spacing: bool,
        averaged: Sequence[bool],
        absent: Absent,
    ) -> Self:
        """Put the scores of several cases together. A case with no name gets its number."""
        arrays: dict[str, Any] = {x: np.array([getattr(own, x) for own in found]) for x in _ARRAYS}
        cases = cls(
            names=tuple(case.name or str(at) for at, case in enumerate(files)),
            class_names=tuple(distinct(found[0].names)),
            statistics={},
            convention=found[0].convention,
            percentile=found[0].percentile,
            tolerance=found[0].tolerance,
            absent=absent,
            spacing=tuple(case.spacing for case in found) if has_spacing else None,
            averaged=np.array(averaged),
            files=tuple(files),
            **arrays,
        )
        return replace(cases, statistics={x: _statistics(cases.counted(x)) for x in cases.labels()})

    def labels(self) -> dict[str, str]:
        """Return each score's name in a table, by its field."""
        labels = {"dice": "Dice", "hd95": "HD95", "assd": "ASSD", "nsd": "NSD", "hd": "HD"}
        return labels | (
            {} if self.percentile == 95 else {"hd_percentile": f"HD{self.percentile:g}"}
        )

    def headings(self) -> dict[str, str]:
        """Return the labels, each with an arrow that points the better way."""
        return {x: f"{label} {'↑' if x in SHARES else '↓'}" for x, label in self.labels().items()}

    def counted(self, score: str) -> Array:
        """Return a score of each case and class under the `absent` rule; NaN does not count."""
        values: Array = getattr(self, score)
        if self.absent == "truth-only":
            return np.where(self.extra, np.nan, values)
        if self.absent == "zero" and score in SHARES:  # a distance of 0 would be a reward
            is_scored = ~np.isnan(self.tolerance)
            return np.where(np.isnan(values) & is_scored, 0, values)
        return values

    def case_means(self, score: str) -> Array:
        """Return each case's mean over its classes; NaN if it has none."""
        return np.array([mean(row) for row in self.counted(score)[:, self.averaged]])

    def worst(self) -> list[int]:
        """Return the numbers of the cases that have a Dice, lowest first."""
        dice = self.case_means("dice")
        return [at for at in np.argsort(dice, kind="stable").tolist() if dice[at] >= 0]

    def tables(self) -> list[Table]:
        """Return the worst cases, and each class's scores over the cases."""
        headings = {x: heading for x, heading in self.headings().items() if x != "hd"}
        means = [self.case_means(score).tolist() for score in headings]
        worst = [
            [self.names[at], *(own[at] for own in means)] for at in self.worst()[:_WORST_SHOWN]
        ]
        counts = np.array([self.counted("dice") >= 0, self.missed, self.extra]).sum(1).T.tolist()
        rows: list[list[Cell]] = [
            [name, *(self._spread(score, at) for score in headings), *counts[at]]
            for at, name in enumerate(self.class_names)
            if any(counts[at])
        ]
        columns = ["Class", *headings.values(), "Cases", "Missed", "Extra"]
        return [
            Table("Worst cases", ["Case", *headings.values()], worst, digits=3),
            Table("Each class over the cases", columns, rows, "Mean ± deviation (median)."),
        ]

    def counts(self) -> dict[str, int]:
        """Return, by label, how often only one side has a class that is in the means."""
        missed, extra = (int(found[:, self.averaged].sum()) for found in (self.missed, self.extra))
        return {"Classes missed in a case": missed, "Classes extra in a case": extra}

    def notes(self) -> list[str]:
        """Return sentences on how the distances were measured."""
        tolerances = [f"{size:g}" for size in self.tolerance if size >= 0]
        within = ", ".join(tolerances if len(set(tolerances)) > 1 else tolerances[:1])
        notes = [
            "Case Dice, NSD and distances are means over a case's classes, then over the cases.",
            f"They follow the {self.convention} convention, with NSD within {within}.",
        ]
        if self.percentile != 95:
            notes.append(f"The percentile is {self.percentile:g}.")
        if self.spacing is None:
            notes.append("There is no spacing, so distances are in pixels.")
        if np.isnan(self.tolerance[0]):
            notes.append("Class 0 has no case scores.")
        if (self.missed | self.extra).any():
            which = "missed" if self.absent == "truth-only" else "missed or extra"
            notes.append(f"A {which} class has its image's diagonal for a distance.")
        return notes

    def _spread(self, score: str, label: int) -> str:
        digits = 3 if score in SHARES else 2
        average, std, median = (values[label] for values in self.statistics[score].values())
        spread = f" ± {std:.{digits}f} ({median:.{digits}f})" if std >= 0 else ""
        return f"{average:.{digits}f}{spread}" if average >= 0 else "-"


def _statistics(scores: Array) -> dict[str, Array]:
    rows = []
    for column in scores.T:
        known = column[~np.isnan(column)]
        average, count = exact_mean(known.tolist()), len(known)
        variance = math.fsum((known - average) ** 2) / (count - 1) if count > 1 else math.nan
        rows.append((average, math.sqrt(variance), np.median(known) if count else math.nan))
    return dict(zip(("mean", "std", "median"), np.array(rows).T.copy(), strict=True))
