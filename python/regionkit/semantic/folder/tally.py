"""One model's running counts in a folder run, and the checks that need all of its files."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regionkit._run.readings import Readings
from regionkit.semantic.accumulator import Accumulator
from regionkit.semantic.cells import SIDES, Side, empty_cells
from regionkit.semantic.encoding import INVALID
from regionkit.semantic.folder import thresholds
from regionkit.semantic.folder.ids import refuse_other_ids
from regionkit.semantic.folder.job import CountedFiles, check_values
from regionkit.semantic.folder.reading import MaskReader
from regionkit.semantic.measures.chosen import Chosen
from regionkit.semantic.pairs import CountedImage, Pairs
from regionkit.semantic.presets import IdKind
from regionkit.semantic.result import SemanticResult


class Tally:
    """Adds up a model's images. With `pred_ids`, a file in the other kind of ids is refused."""

    def __init__(
        self,
        reader: MaskReader,
        pred_ids: IdKind | None,
        chosen: Chosen,
        per_image: bool,
    ) -> None:
        self.true_values: set[int] = set()
        self._reader, self._pred_ids = reader, pred_ids
        self._readings = {side: Readings() for side in SIDES}
        cells = empty_cells(reader.protocol.num_classes)
        self.counts = Accumulator(reader.protocol, cells, chosen, per_image, inspect=self._check)

    def add(self, counted: CountedFiles) -> None:
        """Add the next image."""
        image, pred_ways, truth_ways = counted
        self.counts.add_counted(image)
        if pred_ways or truth_ways:
            self._readings["pred"].add(image.files.pred, pred_ways)
            self._readings["truth"].add(image.files.truth, truth_ways)

    def result(self, has_map: dict[Side, bool], **more: Any) -> SemanticResult:
        """Check how the files were read, and score them. `more` gives further fields."""
        for side, readings in self._readings.items():
            if self._reader.alpha == "auto":
                readings.check_alpha()
            thresholds.check_readings(readings, side, has_map[side])
        thresholds.refuse_flat_truth(self._readings["truth"], self.true_values)
        ways = self._readings["pred"].counts + self._readings["truth"].counts
        return self.counts.result(
            resized=ways["resized"],
            read_from_alpha=ways["alpha"],
            thresholded=ways["threshold"],
            **more,
        )

    def _check(self, batch: Sequence[CountedImage], pairs: Pairs) -> None:
        """Refuse, by name, a file with other ids or an invalid label."""
        protocol = self._reader.protocol
        if self._pred_ids:
            refuse_other_ids(batch, pairs, protocol, self._pred_ids)
        truth = np.unique(pairs.truth)
        if INVALID in protocol.truth.look_up(truth) or INVALID in protocol.pred.look_up(pairs.pred):
            for image in batch:
                check_values(image, protocol)
        self.true_values.update(truth.tolist())
