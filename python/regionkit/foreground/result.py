"""The scores of one set of foreground maps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from regionkit._base.arrays import Array
from regionkit._base.results import Result, plain
from regionkit._base.tables import Cell, Table
from regionkit.foreground.leads import Lead
from regionkit.foreground.measures import LABELS
from regionkit.foreground.video_means import Average

OTHER_AVERAGE = {"images": "videos", "videos": "images"}


@dataclass(frozen=True, repr=False, eq=False)
class ForegroundResult(Result):
    """Scores of foreground maps, averaged over images or videos.

    Each score is also an attribute, such as `.e_max`, and so is each curve, such as `.e_curve`.
    The fields from `method` on are filled in only by `evaluate_foreground`.

    Attributes
    ----------
    scores
        Each score by name.
    curves
        By metric, 256 values: index t takes the pixels of level t and up as foreground.
    images
        How many were scored.
    empty_truths
        How many truths have no foreground. With `skip_empty` they are not among `images`.
    protocol
        The options that the scores depend on.
    per_image
        By score, an array with each image's value, if that was asked for.
    narrow_range
        Whether uint8 predictions were read as running only to 1, or uint16 ones to 255.
    method, dataset
        Their names.
    average
        "images" if all count the same, or "videos" for the mean of the videos' means.
    videos
        How many folders of frames were scored. It is 0 for a dataset without any.
    other_average
        If there are any, each score by the other average.
    trim
        How many frames were left out at the start and at the end of each video.
    leads
        With `intervals`: for each score in which this method is best, its lead's `estimate`, the
        `low` and `high` ends of a paired 95% interval, and the name of the `runner_up`.
    resized
        How many predictions were not the size of their truth.
    read_from_alpha
        How many files, of either side, held their map in their alpha channel.
    paired_by
        The pattern of the "pred" and "truth" file names, if they differ.
    unpaired
        How many predictions had no truth, and so no score.
    names
        The names of the images in `per_image`.
    worst
        The worst images by the first metric: each one's "name", "pred", "truth" and scores.
    read_maps
        Given the paths of a prediction and its truth, reads them again as they were scored.

    Examples
    --------
    >>> import regionkit as rk
    >>> meter = rk.ForegroundMeter("f")
    >>> meter.update([[1.0, 0.75], [0.25, 0.0]], [[1, 1], [0, 0]])
    >>> result = meter.result()
    >>> list(result.scores), result.f_max, result.f_curve.shape
    (['f_adaptive', 'f_mean', 'f_max'], 1.0, (256,))
    """

    scores: dict[str, float]
    curves: dict[str, Array]
    images: int
    empty_truths: int
    protocol: dict[str, Any]
    per_image: dict[str, Array] | None = None
    narrow_range: bool = False
    method: str | None = None
    dataset: str | None = None
    resized: int = 0
    read_from_alpha: int = 0
    paired_by: dict[str, str] | None = None
    unpaired: int = 0
    names: Sequence[str] | None = None
    worst: Sequence[dict[str, Any]] = ()
    read_maps: Callable[[str, str], tuple[Array, Array]] | None = field(default=None, repr=False)
    average: Average = "images"
    videos: int = 0
    other_average: dict[str, float] | None = None
    trim: tuple[int, int] = (0, 0)
    leads: dict[str, Lead] | None = None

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
        """Return plain values that are strict JSON, with each score and curve under its name.

        Returns
        -------
        dict
            The other fields too, except `read_maps`. NaN becomes None.
        """
        left_out = "scores", "curves", "read_maps"
        rest = {key: item for key, item in vars(self).items() if key not in left_out}
        return dict(plain({"method": None, "dataset": None} | self.scores | rest | self._named()))

    def tables(self) -> list[Table]:
        """Return one table of the scores.

        Returns
        -------
        list of Table
            What `print` and notebooks show.
        """
        title = f"{self.method} on {self.dataset}" if self.method else "Foreground maps"
        columns, values = ["Score", "Value"], [self.scores]
        if self.other_average and self.averages_differ(self.scores):
            columns.append(f"Over {OTHER_AVERAGE[self.average]}")
            values.append(self.other_average)
        rows: list[list[Cell]] = [
            [LABELS[score], *(v[score] for v in values)] for score in self.scores
        ]
        return [Table(title, columns, rows, f"{self.counts_text()}.")]

    def averages_differ(self, scores: Iterable[str]) -> bool:
        """Tell whether the other average would print other digits.

        Parameters
        ----------
        scores
            The names of the scores to look at.

        Returns
        -------
        bool
            False for a dataset without videos.
        """
        other = self.other_average or self.scores
        return any(f"{other[score]:.5f}" != f"{self.scores[score]:.5f}" for score in scores)

    def counts_text(self) -> str:
        """Say how many images were scored, and how many were out of the ordinary.

        Returns
        -------
        str
            Such as "Images: 4; empty truths: 1".
        """
        unusual = {
            f"empty truths{' skipped' if self.protocol['skip_empty'] else ''}": self.empty_truths,
            "predictions resized": self.resized,
            "predictions without a truth": self.unpaired,
            "files read from alpha": self.read_from_alpha,
        }
        parts = [f"{what}: {count}" for what, count in unusual.items() if count]
        if any(self.trim):
            parts.insert(0, "frames left out: first {}, last {}".format(*self.trim))
        if self.videos:
            parts.insert(0, f"videos (folders): {self.videos}; averaged over {self.average}")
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
