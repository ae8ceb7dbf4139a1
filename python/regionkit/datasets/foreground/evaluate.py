"""Scoring folders of foreground maps: many methods on many datasets."""

import dataclasses
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

from regionkit._arrays import Array
from regionkit._worst import Worst
from regionkit.datasets.foreground.layout import Dataset, Predictions, find_datasets
from regionkit.datasets.runner import Progress, run
from regionkit.foreground.inputs import prepare_truth
from regionkit.foreground.protocol import Divisor, make_protocol
from regionkit.foreground.resizing import resized
from regionkit.foreground.results import ForegroundComparison, ForegroundResult
from regionkit.foreground.scorer import Scorer
from regionkit.foreground.totals import Totals
from regionkit.io.files import PathLike, blaming
from regionkit.io.grey_maps import read_grey_map


def evaluate_foreground(
    pred: Predictions,
    truth: PathLike,
    *,
    metrics: Iterable[str] | str | None = None,
    datasets: Iterable[str] | str | None = None,
    allow_gaps: bool = False,
    stretch: bool = True,
    skip_empty: bool = False,
    e_divisor: Divisor = "n-1",
    per_image: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ForegroundComparison:
    """Score every method on every dataset. Files pair up by name, whatever their extension.

    `truth` is a folder of maps, or of one folder for each dataset, of which `datasets` may choose
    some. `pred` is a method's folder, a folder of methods, a list of either, or a mapping from
    names to methods' folders. Every truth needs a prediction from every method, but `allow_gaps`
    lets a method lack a whole dataset. The other options are those of `ForegroundMeter`.
    """
    scorer = Scorer(make_protocol(metrics, stretch, skip_empty, e_divisor))
    found = [d for d in find_datasets(pred, truth, datasets, allow_gaps) if d.methods]
    files = (
        [folder[name] for folder in (dataset.truths, *dataset.methods.values())]
        for dataset in found
        for name in dataset.truths
    )
    total = sum(len(dataset.truths) for dataset in found)
    parts = run(
        partial(_score_files, scorer),
        files,
        total,
        workers=workers,
        executor=executor,
        progress=progress,
    )
    entries = {
        d.name: [_Entry(d, method, scorer, per_image) for method in d.methods] for d in found
    }
    images = ((dataset.name, name) for dataset in found for name in dataset.truths)
    for (dataset, name), scored in zip(images, parts, strict=True):
        for entry, one in zip(entries[dataset], scored, strict=True):
            entry.add(name, one)
    return ForegroundComparison([entry.result() for row in entries.values() for entry in row])


class _Scored(NamedTuple):
    row: Array
    was_resized: bool


def _score_files(scorer: Scorer, paths: list[str]) -> list[_Scored]:
    """Score every method's prediction of one truth, whose path comes first."""
    truth = read_grey_map(paths[0])
    with blaming(paths[0]):
        prepared = prepare_truth(truth)
    scored = []
    for path in paths[1:]:
        pred = read_grey_map(path)
        differs = pred.shape != truth.shape
        with blaming(path):
            row = scorer.row(resized(pred, *truth.shape) if differs else pred, truth, prepared)
        scored.append(_Scored(row, differs))
    return scored


class _Entry:
    """One method on one dataset, as its images arrive."""

    def __init__(self, dataset: Dataset, method: str, scorer: Scorer, per_image: bool) -> None:
        self.dataset, self.method = dataset, method
        self.totals = Totals(scorer, per_image)
        self.names: list[str] | None = [] if per_image else None
        self.resized = 0
        self.worst: Worst[tuple[str, Array]] = Worst()

    def add(self, name: str, scored: _Scored) -> None:
        if not self.totals.add(scored.row):
            return
        self.resized += scored.was_resized
        if self.names is not None:
            self.names.append(name)
        self.worst.add(self.totals.scorer.merit(scored.row), (name, scored.row))

    def result(self) -> ForegroundResult:
        truths, preds = self.dataset.truths, self.dataset.methods[self.method]
        with blaming(truths.root):
            result = self.totals.result()
        scores = self.totals.scorer.scores
        return dataclasses.replace(
            result,
            method=self.method,
            dataset=self.dataset.name,
            resized=self.resized,
            unpaired=len(preds) - len(truths),
            names=self.names,
            worst=[
                {"name": name, "pred": preds[name], "truth": truths[name], **scores(row, 1)}
                for name, row in self.worst
            ],
        )
