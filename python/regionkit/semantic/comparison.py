"""Several models' scores on one truth, and whether the best of them really leads."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regionkit._base.bootstrap import RESAMPLES, Interval
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.results import Result, plain
from regionkit._base.tables import Cell, Table
from regionkit.semantic.bootstrap import case_intervals, miou_interval
from regionkit.semantic.measures import SCORES, needing
from regionkit.semantic.measures.matrix import IoU
from regionkit.semantic.measures.measure import Score
from regionkit.semantic.measures.surface import CASE_MEANS
from regionkit.semantic.result import SemanticResult

CONFUSIONS_OF_EACH = 3
MIOU = IoU.scores[0]
POOLED = {score for measure in needing("matrix") for score in measure.scores}


@dataclass(frozen=True, repr=False, eq=False)
class SemanticComparison(Result):
    """A result for each model: `comparison[0]`, or `comparison["name"]`.

    Attributes
    ----------
    results : tuple of SemanticResult
        In the order given. Each has its model's name as `method`. Iterating gives the same.
    against_best : tuple of Interval or None
        Each model's mIoU less the best one's, with its paired interval; None for the best itself.
    cases_against_best : tuple of dict or None
        With `surface=True`, the same for each case mean, by its field. Here the best model is the
        one with the highest `mean_case_dice`.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> models = {"ours": "semantic/pred", "perfect": "semantic/truth"}
    >>> comparison = rk.evaluate_semantic(models, "semantic/truth", num_classes=5)
    >>> comparison["perfect"].miou, comparison.against_best[0].high < 0
    (1.0, True)
    """

    results: tuple[SemanticResult, ...]
    against_best: tuple[Interval | None, ...]
    cases_against_best: tuple[dict[str, Interval] | None, ...] = ()

    @property
    def methods(self) -> list[str]:
        """The models' names, in order."""
        return [result.method or "" for result in self.results]

    def __getitem__(self, key: int | str) -> SemanticResult:
        if isinstance(key, str) and key not in self.methods:
            raise KeyError(f"{key!r} is not among {listing(self.methods)}")
        return self.results[self.methods.index(key) if isinstance(key, str) else key]

    def __iter__(self) -> Iterator[SemanticResult]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def to_dict(self) -> dict[str, Any]:
        """Convert the results to strict JSON values.

        Returns
        -------
        dict
            Under `results`, each model's `to_dict()` with its `method` and its intervals.
        """
        results = [
            {"method": result.method, **result.to_dict(), "against_best": plain(interval)}
            for result, interval in zip(self.results, self.against_best, strict=True)
        ]
        for result, intervals in zip(results, self.cases_against_best, strict=False):
            result["cases_against_best"] = plain(intervals)
        return {"results": results}

    def tables(self) -> list[Table]:
        """Lay the scores out as `print` shows them.

        Returns
        -------
        list of Table
            The classes, the commonest confusions, the intervals and, last, the summary.
        """
        tables = [_turned(self.by_class(score)) for score in self.headlines("class", "region")]
        tables += [self.confusions(), *map(self.intervals, self.compared())]
        scores = [result.summary() for result in self.results]
        rows: list[list[Cell]] = [[x, *(own.get(x) for own in scores)] for x in scores[0]]
        summary = replace(self.summary(()), columns=["Score", *self.methods], rows=rows)
        return [table for table in (*tables, summary) if table.rows]

    def without_images(self) -> "SemanticComparison":
        """Return the comparison with no `per_image` counts, which only its intervals needed."""
        return replace(self, results=tuple(replace(r, per_image=None) for r in self.results))

    def computed(self, *per: str) -> list[Score]:
        """Return the scores, of the dataset or of each class, that all the models have."""
        scores = (score for score in SCORES if score.per in per)
        return [s for s in scores if all(getattr(r, s.field) is not None for r in self.results)]

    def headlines(self, *per: str) -> list[Score]:
        """Return those of them that a paper's table shows. One of cases has no pooled scores."""
        left_out = POOLED if all(result.cases for result in self.results) else ()
        return [s for s in self.computed(*per) if s.is_headline and s not in left_out]

    def summary(self, scores: Sequence[Score]) -> Table:
        """Return a row of these scores for each model, with a note on how they were found."""
        rows = [[r.method, *(getattr(r, score.field) for score in scores)] for r in self.results]
        columns = ["Method", *(score.label for score in scores)]
        return Table(self.results[0].dataset or "Summary", columns, rows, self._note())

    def by_class(self, score: Score) -> Table:
        """Return a row for each model, with a column for each class that any has a score for."""
        values = np.array([getattr(result, score.field) for result in self.results])
        shown = np.flatnonzero(~np.isnan(values).all(0))
        names = self.results[0].distinct_names(score.per)
        rows = [[m, *row] for m, row in zip(self.methods, values[:, shown].tolist(), strict=True)]
        return Table(f"{score.label} by class", ["Method", *(names[c] for c in shown)], rows)

    def intervals(self, score: Score = MIOU) -> Table:
        """Return a row for each model but the best, with its interval against that one."""
        against: Sequence[Any] = self.against_best if score == MIOU else self.cases_against_best
        best = self.methods[[own is None for own in against].index(True)]
        found = (own if score == MIOU else (own or {}).get(score.field) for own in against)
        named = zip(self.methods, found, strict=True)
        rows: list[list[Cell]] = [[m, x.estimate, x.low, x.high] for m, x in named if x]
        title = "Against the best" if score == MIOU else f"{score.label} against the best"
        note = f"{score.label} less that of {best}, with its paired 95% interval."
        if score == self.compared()[0]:
            note += " If that includes 0, the lead could be chance."
        return Table(title, ["Method", "Difference", "From", "To"], rows, note)

    def compared(self) -> list[Score]:
        """Return the scores whose intervals the tables show."""
        means = [score for score in self.headlines("dataset") if score in CASE_MEANS.values()]
        return means if self.cases_against_best else [MIOU]

    def confusions(self) -> Table:
        """Return each model's commonest confusions."""
        tables = [result.confusions(CONFUSIONS_OF_EACH) for result in self.results]
        rows = [[m, *row] for m, t in zip(self.methods, tables, strict=True) for row in t.rows]
        return replace(tables[0], columns=["Method", *tables[0].columns], rows=rows)

    def _note(self) -> str:
        """Say once what holds for all the models, and name those for which more does."""
        notes = [[*(f"{k}: {n}." for k, n in r.counts().items()), *r.notes()] for r in self.results]
        shared = [note for note in notes[0] if all(note in own for own in notes)]
        named = zip(self.methods, notes, strict=True)
        return " ".join(
            [*shared, *(f"{m} - {x}" for m, own in named for x in own if x not in shared)]
        )


def compare_semantic(
    results: Mapping[str, SemanticResult], *, resamples: int = RESAMPLES, seed: int = 0
) -> SemanticComparison:
    """Put several models' results in one table, with each one's interval against the best.

    Parameters
    ----------
    results
        By the models' names. All are from the same truth, in one order, with `per_image=True`.
    resamples, seed
        As for `miou_interval`.

    Returns
    -------
    SemanticComparison
        What `evaluate_semantic` gives for several folders.

    Examples
    --------
    >>> import regionkit as rk
    >>> old, new = (rk.SemanticMeter(2, per_image=True) for _ in range(2))
    >>> old.update([0, 1, 1], [0, 0, 1])
    >>> new.update([0, 0, 1], [0, 0, 1])
    >>> rk.compare_semantic({"old": old.result(), "new": new.result()}).against_best[0].estimate
    -0.5
    """
    named = tuple(replace(result, method=str(name)) for name, result in results.items())
    if not named:
        raise InputError("results holds no model")

    def against_best(field: str, interval: Callable[..., Any]) -> tuple[Any, ...]:
        best = max(named, key=lambda result: np.nan_to_num(getattr(result, field), nan=-1))
        return tuple(
            None if result is best else interval(result, best, resamples=resamples, seed=seed)
            for result in named
        )

    has_cases = all(result.cases for result in named)
    of_cases = against_best("mean_case_dice", case_intervals) if has_cases else ()
    return SemanticComparison(named, against_best("miou", miou_interval), of_cases)


def _turned(table: Table) -> Table:
    """Give each model a column, since a terminal has room for more rows than columns."""
    (_, *methods), *rows = zip(table.columns, *table.rows, strict=True)
    return replace(table, columns=["Class", *methods], rows=rows)
