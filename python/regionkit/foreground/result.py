"""The scores of one set of foreground maps, and of several methods on several datasets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.results import Result, plain
from regionkit._base.tables import Table
from regionkit.foreground.protocol import ERROR_METRICS

_WORDS = {
    "s_measure": "S",
    "weighted_f": "weighted F",
    "mba": "mBA",
    "boundary_iou": "Boundary IoU",
    "f_of_means": "F of means",
    "iou": "IoU",
    "dice": "Dice",
    **{name: name.upper() for name in ("mae", "e", "f", "fpr", "ber")},
}


def score_label(score: str) -> str:
    """Name a score for a reader, always with its variant: "e_max" is "max E"."""
    if score in _WORDS:
        return _WORDS[score]
    metric, _, variant = score.rpartition("_")
    words = _WORDS.get(metric, metric)
    return f"{words} at 0.5" if variant == "half" else f"{variant} {words}"


def lower_is_better(score: str) -> bool:
    """Tell whether a score measures error."""
    return score.startswith(ERROR_METRICS)


@dataclass(frozen=True, repr=False, eq=False)
class ForegroundResult(Result):
    """Scores averaged over images. Each is also an attribute, as `.e_max`, and so is `.e_curve`."""

    scores: dict[str, float]
    curves: dict[str, Array]  # by metric; place t is for the pixels of level t and up
    images: int  # that were scored
    empty_truths: int  # among those, or left out if the protocol says skip_empty
    protocol: dict[str, Any]
    per_image: dict[str, Array] | None = None  # by score
    narrow_range: bool = False  # uint8 predictions all ran only to 1, or uint16 ones to 255

    # The rest is known only for folders.
    method: str | None = None
    dataset: str | None = None
    resized: int = 0  # predictions that were not the size of their truth
    read_from_alpha: int = 0  # files of either side
    paired_by: dict[str, str] | None = None  # how each side is named, if they differ
    unpaired: int = 0  # predictions that had no truth, and so no score
    names: Sequence[str] | None = None  # of the images in per_image
    worst: Sequence[dict[str, Any]] = ()  # name, pred, truth and scores; worst by the first metric
    # Reads the files of a prediction and its truth again, as they were scored.
    read_maps: Callable[[str, str], tuple[Array, Array]] | None = field(default=None, repr=False)

    def __getattr__(self, name: str) -> Any:
        # Unpickling looks for attributes before there are any fields.
        known = self._named() if "scores" in vars(self) else {}
        if name not in known:
            raise AttributeError(
                f"this result has no {name!r}; its metrics gave {', '.join(known)}"
            )
        return known[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._named()]

    def to_dict(self) -> dict[str, Any]:
        """Return plain values that are strict JSON, with each score and curve under its name."""
        left_out = "scores", "curves", "read_maps"
        rest = {key: item for key, item in vars(self).items() if key not in left_out}
        return dict(
            plain({"method": None, "dataset": None, **self.scores, **rest, **self._named()})
        )

    def tables(self) -> list[Table]:
        """Return one table of the scores."""
        title = f"{self.method} on {self.dataset}" if self.method else "Foreground maps"
        rows = [(score_label(score), value) for score, value in self.scores.items()]
        return [Table(title, ["Score", "Value"], rows, f"{self.counts_text()}.")]

    def counts_text(self) -> str:
        """Say how many images were scored, and how many were out of the ordinary."""
        odd = {
            f"empty truths{' skipped' if self.protocol['skip_empty'] else ''}": self.empty_truths,
            "predictions resized": self.resized,
            "predictions without a truth": self.unpaired,
            "files read from alpha": self.read_from_alpha,
        }
        parts = [f"{what}: {count}" for what, count in odd.items() if count]
        if self.narrow_range:
            parts.append("predictions read as 0/1 masks, or as 8 bits in 16")
        if self.paired_by:
            parts.append("paired {pred} with {truth}".format_map(self.paired_by))
        return "; ".join([f"Images: {self.images}", *parts])

    def __repr__(self) -> str:
        where = [f"method={self.method!r}", f"dataset={self.dataset!r}"] if self.method else []
        scores = (f"{score}={value:.5f}" for score, value in self.scores.items())
        return f"ForegroundResult({', '.join([*where, f'images={self.images}', *scores])})"

    def _named(self) -> dict[str, Any]:
        return {**self.scores, **{f"{name}_curve": curve for name, curve in self.curves.items()}}


@dataclass(frozen=True, repr=False, eq=False)
class ForegroundComparison(Result):
    """A result for each method on each dataset: `comparison[0]`, `comparison[method, dataset]`."""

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

    def tables(self, scores: Sequence[str] = ()) -> list[Table]:
        """Return, for each dataset, a table of the methods by these scores, or by all."""
        scores = scores or list(self.results[0].scores)
        columns = ["Method", *map(score_label, scores)]
        tables = []
        for dataset in self.datasets:
            results = [result for result in self.results if result.dataset == dataset]
            rows = [[result.method, *(result.scores[s] for s in scores)] for result in results]
            tables.append(Table(dataset, columns, rows, _note(results)))
        return tables


def _note(results: list[ForegroundResult]) -> str:
    if len({result.counts_text() for result in results}) == 1:
        return f"{results[0].counts_text()}."
    return " ".join(f"{result.method} - {result.counts_text()}." for result in results)
