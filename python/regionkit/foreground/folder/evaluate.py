"""Scoring folders of foreground maps: many methods on many datasets."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

from regionkit._base.alpha import ALPHA_RULES, AlphaRule
from regionkit._base.checks import one_of, whole_number
from regionkit._base.errors import InputError
from regionkit._run.patterns import Patterns
from regionkit._run.runner import Progress, run
from regionkit.foreground.columns import score_names
from regionkit.foreground.comparison import ForegroundComparison
from regionkit.foreground.folder.cell import Cell, compared
from regionkit.foreground.folder.job import ScoreFiles
from regionkit.foreground.folder.layout import find_datasets
from regionkit.foreground.folder.methods import Predictions
from regionkit.foreground.folder.videos import Benchmark, video_rules
from regionkit.foreground.measures.measure import Divisor
from regionkit.foreground.scorer import Scorer
from regionkit.foreground.video_means import Average
from regionkit.io.files import PathLike


def evaluate_foreground(
    pred: Predictions,
    truth: PathLike,
    *,
    metrics: Iterable[str] | str | None = None,
    datasets: Iterable[str] | str | None = None,
    allow_gaps: bool = False,
    benchmark: Benchmark | None = None,
    average: Average | None = None,
    trim: Sequence[int] | None = None,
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
    intervals: Iterable[str] | str | bool = False,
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
    benchmark
        "sun-seg" or "moca-mask": sets `average` and `trim` as that benchmark's code does.
    average
        "videos" averages within each folder of frames, and then over those. "images", the default,
        counts all frames the same. With this, `trim` or `benchmark`, folders of frames right under
        `truth` are one dataset's videos, and not datasets.
    trim
        How many frames to leave out at the start and at the end of each video, such as (1, 1).
    intervals
        Find out whether the best method really leads: in every score, or in those named. The
        answers are in each result's `leads`. This keeps each image's curves until the run ends.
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
    rules = video_rules(benchmark, average, trim)
    tested = _tested_scores(intervals, job.scorer)
    found = find_datasets(
        pred, truth, datasets, allow_gaps, pred_pattern, truth_pattern, truth_folder, rules
    )
    if tested and all(len(dataset.methods) < 2 for dataset in found):
        raise InputError("--intervals (intervals) compares methods, so it needs two on a dataset")
    files = (paths for dataset in found for _, paths in dataset.pairing)
    total = sum(len(dataset.pairing) for dataset in found)
    parts = run(job, files, total, workers=workers, executor=executor, progress=progress)
    cells = [
        [Cell(d, at, job, rules, per_image, bool(tested)) for at in range(len(d.methods))]
        for d in found
    ]
    images = ((row, *image) for row, d in zip(cells, found, strict=True) for image in d.pairing)
    for (row, name, paths), scored in zip(images, parts, strict=True):
        for cell, one in zip(row, scored, strict=True):
            cell.add(name, paths, one)
    return ForegroundComparison([result for row in cells for result in compared(row, tested)])


def _tested_scores(intervals: Iterable[str] | str | bool, scorer: Scorer) -> list[str]:
    if isinstance(intervals, bool):
        return scorer.score_names if intervals else []
    what = "each of intervals"
    return [one_of(name, what, scorer.score_names) for name in score_names(intervals, what)]
