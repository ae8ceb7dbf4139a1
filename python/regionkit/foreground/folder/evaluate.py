"""Scoring folders of foreground maps: many methods on many datasets."""

import dataclasses
from collections.abc import Iterable
from concurrent.futures import Executor

from regionkit._base.alpha import ALPHA_RULES, AlphaRule
from regionkit._base.checks import one_of, whole_number
from regionkit._base.errors import InputError
from regionkit._run.patterns import Patterns
from regionkit._run.readings import Readings
from regionkit._run.runner import Progress, run
from regionkit.foreground.folder.job import ScoredFile, ScoreFiles
from regionkit.foreground.folder.layout import PairedDataset, Predictions, find_datasets
from regionkit.foreground.measures.measure import Divisor
from regionkit.foreground.result import ForegroundComparison, ForegroundResult
from regionkit.foreground.scorer import Scorer
from regionkit.foreground.totals import Totals
from regionkit.io.files import PathLike, blaming


def evaluate_foreground(
    pred: Predictions,
    truth: PathLike,
    *,
    metrics: Iterable[str] | str | None = None,
    datasets: Iterable[str] | str | None = None,
    allow_gaps: bool = False,
    pred_pattern: Patterns = None,
    truth_pattern: Patterns = None,
    truth_folder: str | None = None,
    truth_value: int | None = None,
    alpha: AlphaRule = "auto",
    ignore_exif: bool = False,
    force_resize: bool = False,
    stretch: bool = True,
    skip_empty: bool = False,
    e_divisor: Divisor = "n-1",
    per_image: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ForegroundComparison:
    """Score every method on every dataset. Files pair up by name, whatever their extension.

    Parameters
    ----------
    pred
        A method's folder, a folder of methods, a list of either, or a mapping from names to
        methods' folders.
    truth
        A folder of maps, or of one folder for each dataset.
    metrics, stretch, skip_empty, e_divisor, per_image
        As for `ForegroundMeter`.
    datasets
        Score only these datasets.
    allow_gaps
        Let a method lack a whole dataset. Otherwise every truth needs a prediction from each.
    pred_pattern, truth_pattern
        How that side's files are named, such as "{name}_sal_fuse.png". Of several, a folder takes
        the first that fits any of its files.
    truth_folder
        The folder inside each dataset that holds its truths, such as "manual".
    truth_value
        Foreground is where the truth has exactly this value, and not all above mid-grey.
    alpha
        "mask" always takes a file's alpha for its map, and "ignore" never does.
    ignore_exif
        Leave the pixels as they are stored.
    force_resize
        Resize even a prediction that seems to be turned on its side.
    workers
        The number of threads. By default, the CPUs that this process may use.
    executor
        Any `concurrent.futures.Executor`, to use in place of threads.
    progress
        Called with the number of truths done, and their total.

    Returns
    -------
    ForegroundComparison
        A result for each method on each dataset.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> rk.evaluate_foreground("foreground/truth", "foreground/truth")[0].mae
    0.0
    """
    job = ScoreFiles(
        Scorer(metrics, stretch, skip_empty, e_divisor),
        one_of(alpha, "alpha", ALPHA_RULES),
        bool(ignore_exif),
        None if truth_value is None else whole_number(truth_value, "truth_value"),
        bool(force_resize),
    )
    found = find_datasets(
        pred, truth, datasets, allow_gaps, pred_pattern, truth_pattern, truth_folder
    )
    files = (paths for dataset in found for _, paths in dataset.pairing)
    total = sum(len(dataset.pairing) for dataset in found)
    parts = run(job, files, total, workers=workers, executor=executor, progress=progress)
    cells = [[_Cell(d, at, job, per_image) for at in range(len(d.methods))] for d in found]
    images = ((row, *image) for row, d in zip(cells, found, strict=True) for image in d.pairing)
    for (row, name, paths), scored in zip(images, parts, strict=True):
        for cell, one in zip(row, scored, strict=True):
            cell.add(name, paths, one)
    return ForegroundComparison([cell.result() for row in cells for cell in row])


class _Cell:
    """The running totals of one method on one dataset."""

    def __init__(
        self, dataset: PairedDataset, method: int, job: ScoreFiles, per_image: bool
    ) -> None:
        self.dataset, self.method, self.job = dataset, method, job
        self.totals = Totals(job.scorer, per_image)
        self.names: list[str] | None = [] if per_image else None
        self.resized = 0
        self.preds, self.truths = Readings(), Readings()

    def add(self, name: str, paths: list[str], file: ScoredFile) -> None:
        truth, pred = paths[0], paths[1 + self.method]
        self.preds.add(pred, filter(None, [file.pred_found]))
        self.truths.add(truth, filter(None, [file.truth_found]))
        if self.totals.add(file.scored, {"name": name, "pred": pred, "truth": truth}):
            self.resized += file.was_resized
            if self.names is not None:
                self.names.append(name)

    def result(self) -> ForegroundResult:
        pairing = self.dataset.pairing
        if self.job.alpha == "auto":
            self.preds.check_alpha()
            self.truths.check_alpha()
        with blaming(pairing.truths.root):
            if self.job.truth_value is not None and self.totals.empty_truths == len(pairing):
                raise InputError(f"no truth holds the --truth-value {self.job.truth_value}")
            result = self.totals.result()
        return dataclasses.replace(
            result,
            method=self.dataset.methods[self.method],
            dataset=self.dataset.name,
            resized=self.resized,
            read_from_alpha=self.preds.counts["alpha"] + self.truths.counts["alpha"],
            unpaired=pairing.unpaired[self.method],
            paired_by=pairing.paired_by[self.method],
            names=self.names,
            read_maps=self.job.read_maps,
        )
