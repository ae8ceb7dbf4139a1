"""The scores of several methods on several datasets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from regionkit._base.checks import listing, one_of
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table
from regionkit.foreground.columns import score_names
from regionkit.foreground.measures import LABELS
from regionkit.foreground.result import OTHER_AVERAGE, ForegroundResult


@dataclass(frozen=True, repr=False, eq=False)
class ForegroundComparison(Result):
    """A result for each method on each dataset: `comparison[0]`, `comparison[method, dataset]`.

    Attributes
    ----------
    results
        Each `ForegroundResult`, dataset by dataset. Iterating gives the same.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> methods = ["foreground/sharp", "foreground/blurry"]
    >>> found = rk.evaluate_foreground(methods, "foreground/truth")
    >>> found.methods, found.datasets
    (['sharp', 'blurry'], ['foreground'])
    >>> found["sharp", "foreground"].images
    4
    """

    results: Sequence[ForegroundResult]

    @property
    def methods(self) -> list[str]:
        """The methods' names, in order."""
        return list(dict.fromkeys(str(result.method) for result in self.results))

    @property
    def datasets(self) -> list[str]:
        """The datasets' names, in order."""
        return list(dict.fromkeys(str(result.dataset) for result in self.results))

    def __getitem__(self, key: int | tuple[str, str]) -> ForegroundResult:
        if isinstance(key, str | tuple):
            by_cell = {(result.method, result.dataset): result for result in self.results}
            if key not in by_cell:
                raise KeyError(f"{key!r} is not a (method, dataset) among {listing(by_cell)}")
            return by_cell[key]
        return self.results[key]

    def __iter__(self) -> Iterator[ForegroundResult]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def tables(self, scores: Iterable[str] | str = ()) -> list[Table]:
        """Return, for each dataset, a table of the methods by these scores, or by all.

        Parameters
        ----------
        scores
            The names of the columns, such as "e_max", or of a set of them, such as "dis5k".

        Returns
        -------
        list of Table
            After a dataset's table come its other average, if that differs, and any leads.
        """
        chosen, tables = self.columns(scores), []
        for dataset in self.datasets:
            results = self._on(dataset)
            tables.append(main := self.table(dataset, chosen))
            if any(result.averages_differ(chosen) for result in results):
                title = f"{dataset}, averaged over {OTHER_AVERAGE[results[0].average]} instead"
                rows = [[r.method, *map((r.other_average or {}).get, chosen)] for r in results]
                tables.append(Table(title, main.columns, rows))
            if any(result.leads for result in results):
                tables.append(_leads(results, chosen))
        return tables

    def table(self, dataset: str, scores: Iterable[str] | str = ()) -> Table:
        """Return one dataset's table.

        Parameters
        ----------
        dataset
            Its name.
        scores
            As for `tables`.

        Returns
        -------
        Table
            One row for each method.
        """
        chosen, results = self.columns(scores), self._on(one_of(dataset, "dataset", self.datasets))
        rows = [[result.method, *map(result.scores.get, chosen)] for result in results]
        return Table(dataset, ["Method", *map(LABELS.__getitem__, chosen)], rows, _note(results))

    def columns(self, scores: Iterable[str] | str = ()) -> list[str]:
        """Spell out a choice of columns.

        Parameters
        ----------
        scores
            As for `tables`. They must have been computed.

        Returns
        -------
        list of str
            The names of the scores.
        """
        computed, what = self.results[0].scores, "each of columns"
        return [one_of(name, what, computed) for name in score_names(scores, what)] or [*computed]

    def _on(self, dataset: str) -> list[ForegroundResult]:
        return [result for result in self.results if result.dataset == dataset]


def _leads(results: list[ForegroundResult], scores: list[str]) -> Table:
    rows: list[list[Cell]] = [
        [
            LABELS[score],
            result.method,
            lead.runner_up,
            lead.estimate,
            lead.low,
            lead.high,
            "yes" if lead.low > 0 else "no",
        ]
        for score in scores
        for result in results
        if (lead := (result.leads or {}).get(score))
    ]
    return Table(
        f"{results[0].dataset}: does the best method really lead?",
        ["Score", "Best", "Next", "Lead", "Low", "High", "Above 0"],
        rows,
        f"Paired 95% intervals, from resampling the {results[0].average}.",
    )


def _note(results: list[ForegroundResult]) -> str:
    if len({result.counts_text() for result in results}) == 1:
        return f"{results[0].counts_text()}."
    return " ".join(f"{result.method} - {result.counts_text()}." for result in results)
