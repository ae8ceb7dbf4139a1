"""Adding up a folder run: one method on one dataset, and then the methods against each other."""

import dataclasses

from regionkit._base.errors import InputError
from regionkit._run.readings import Readings
from regionkit.foreground.folder.job import ScoredFile, ScoreFiles
from regionkit.foreground.folder.layout import PairedDataset
from regionkit.foreground.folder.videos import Trim, VideoRules, video_of
from regionkit.foreground.leads import Lead, find_lead
from regionkit.foreground.result import ForegroundResult
from regionkit.foreground.totals import Keeping, Totals
from regionkit.io.files import blaming


class Cell:
    """The running totals of one method on one dataset."""

    def __init__(
        self,
        dataset: PairedDataset,
        method: int,
        job: ScoreFiles,
        rules: VideoRules | None,
        per_image: bool,
        resampled: bool,
    ) -> None:
        self.dataset, self.method, self.job = dataset, method, job
        self.name = dataset.methods[method]
        self.average, self.trim = rules or VideoRules("images", Trim())
        by_video = self.average == "videos" or any(map(video_of, dataset.pairing.truths))
        keeping = Keeping(per_image, by_video, self.average if resampled else None)
        self.totals = Totals(job.scorer, keeping)
        self.names: list[str] | None = [] if per_image else None
        self.resized = 0
        self.preds, self.truths = Readings(), Readings()

    def add(self, name: str, paths: list[str], file: ScoredFile) -> None:
        """Add an image, given the paths of its truth and of every method's prediction."""
        truth, pred = paths[0], paths[1 + self.method]
        self.preds.add(pred, filter(None, [file.pred_found]))
        self.truths.add(truth, filter(None, [file.truth_found]))
        files = {"name": name, "pred": pred, "truth": truth}
        if self.totals.add(file.scored, files, video_of(truth)):
            self.resized += file.was_resized
            if self.names is not None:
                self.names.append(name)

    def result(self) -> ForegroundResult:
        """Return the scores, once the run as a whole is checked."""
        pairing = self.dataset.pairing
        if self.job.alpha == "auto":
            self.preds.check_alpha()
            self.truths.check_alpha()
        with blaming(pairing.truths.root):
            if self.job.truth_value is not None and self.totals.empty_truths == len(pairing):
                raise InputError(f"no truth holds the --truth-value {self.job.truth_value}")
            result = self.totals.result(self.average)
        return dataclasses.replace(
            result,
            method=self.name,
            dataset=self.dataset.name,
            trim=(self.trim.first, self.trim.last),
            resized=self.resized,
            read_from_alpha=self.preds.counts["alpha"] + self.truths.counts["alpha"],
            unpaired=pairing.unpaired[self.method],
            paired_by=pairing.paired_by[self.method],
            names=self.names,
            read_maps=self.job.read_maps,
        )


def compared(cells: list[Cell], tested: list[str]) -> list[ForegroundResult]:
    """Return the results of the methods on one dataset, with the best's lead in these scores."""
    results = {cell.name: cell.result() for cell in cells}
    if not tested:
        return list(results.values())
    samples = {cell.name: cell.totals.samples() for cell in cells}
    leads: dict[str, dict[str, Lead]] = {name: {} for name in results}
    for score in tested:
        by_method = {name: result.scores[score] for name, result in results.items()}
        if found := find_lead(score, by_method, samples, cells[0].job.scorer.protocol):
            best, leads_by = found
            leads[best][score] = leads_by
    return [dataclasses.replace(result, leads=leads[name]) for name, result in results.items()]
