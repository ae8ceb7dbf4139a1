"""Semantic scores accumulated over batches."""

import threading
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from regionkit._arrays import Array, ArrayLike
from regionkit._checks import whole_number
from regionkit._core import semantic as core
from regionkit._errors import InputError
from regionkit._meters import Meter
from regionkit.semantic.black_and_white import WHITE_TRUTH, truth_looks_white
from regionkit.semantic.boundary import boundary_counts
from regionkit.semantic.conventions import clearly_fits_better
from regionkit.semantic.encoding import LabelMap
from regionkit.semantic.images import ImageSummary
from regionkit.semantic.inputs import IgnoreIndex, label_pairs
from regionkit.semantic.pairs import BATCH_IMAGES, BATCH_PAIRS, Pairs, count_pairs
from regionkit.semantic.presets import AMBIGUOUS, Dataset, Ids
from regionkit.semantic.protocol import ClassNames, Protocol, Side, make_protocol
from regionkit.semantic.relabel import as_classes
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent
from regionkit.semantic.totals import Totals


class SemanticMeter(Meter):
    """Adds up batches of masks, and scores them as one dataset. Meters pickle, and merge with `+`.

    Parameters
    ----------
    num_classes, class_names, dataset
        The classes: their number, their names, or a standard dataset's.
    ignore_index
        The void value: by default 255, unless that is a class. Void truth is dropped, and a void
        prediction is a miss.
    exclude
        Classes, by number or name, that are counted but left out of the means.
    absent
        "skip" leaves out of the means the classes that neither side has, and "truth-only" all that
        the truth lacks. "zero" scores them 0.
    pred_map, truth_map
        From stored values to classes, or to None for void. Other values stay as they are.
    pred_ids, truth_ids
        "label" if that side holds the dataset's own ids. The default is train ids, 0 to C - 1.
    per_image
        Keep each image's counts, for mIoU-I, mIoU-C, the worst images and `miou_interval`.
    boundary
        Add Boundary IoU.
    image_axes
        For those two, how many of the last axes make one image: 3 for volumes. A further last
        axis of length 1 is a channel.
    """

    def __init__(
        self,
        num_classes: int | None = None,
        *,
        dataset: Dataset | None = None,
        class_names: ClassNames | None = None,
        ignore_index: IgnoreIndex = "auto",
        exclude: Iterable[int | str] = (),
        absent: Absent = "skip",
        pred_map: LabelMap | None = None,
        truth_map: LabelMap | None = None,
        pred_ids: Ids | None = None,
        truth_ids: Ids | None = None,
        per_image: bool = False,
        boundary: bool = False,
        image_axes: int = 2,
    ) -> None:
        plain = make_protocol(num_classes, dataset, class_names, ignore_index, exclude, absent)
        self._protocol = plain._replace(
            pred=plain.encoding("pred", pred_ids, pred_map),
            truth=plain.encoding("truth", truth_ids, truth_map),
        )
        self._tables = self._protocol.look_up_table("pred"), self._protocol.look_up_table("truth")
        self._doubts_void = plain.num_classes == 2 and ignore_index == "auto" and truth_map is None
        self._per_image, self._boundary = bool(per_image), bool(boundary)
        self._image_axes = whole_number(image_axes, "image_axes", 1)
        self._lock = threading.RLock()
        self.reset()

    def reset(self) -> None:
        """Forget everything that was added."""
        images = ImageSummary(self._protocol, keep=True) if self._per_image else None
        with self._lock:
            self._totals = Totals(self._protocol, images, self._boundary)
            self._waiting: list[Array] = []  # images' pairs, until they make a batch
            self._waiting_pairs = 0

    def update(self, pred: ArrayLike, truth: ArrayLike, *, class_axis: int | None = None) -> None:
        """Add label arrays of any one shape, or lists of images. On an error, nothing is added.

        With `class_axis`, `pred` holds logits along that axis.
        """
        if class_axis is not None or not self._add_directly(pred, truth):
            labels = label_pairs(pred, truth, self._protocol.num_classes, class_axis)
            if not self._add_directly([p for p, _ in labels], [t for _, t in labels]):
                self._add_as_pairs([image for pair in labels for image in self._images(*pair)])

    def result(self) -> SemanticResult:
        """Return the scores of all that has been added so far."""
        protocol = self._protocol
        with self._lock:
            totals = self._settled()
            if not np.count_nonzero(totals.cells):
                raise InputError("the meter is empty: call update first")
            if (
                protocol.dataset in AMBIGUOUS
                and protocol.pred == protocol.truth == protocol.plain()
            ):
                self._refuse_label_ids()
            if self._doubts_void and truth_looks_white(totals.cells):
                raise InputError(WHITE_TRUTH)
            return totals.result()

    def __repr__(self) -> str:
        with self._lock:
            pixels = int(self._settled().cells[:-1].sum())
        return f"<SemanticMeter of {self._protocol.num_classes} classes and {pixels} pixels>"

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._lock = threading.RLock()
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.__copy__()) | {"_lock": None}  # other threads may go on counting

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def _options(self) -> dict[str, object]:
        return self._protocol._asdict() | {
            "per_image": self._per_image,
            "boundary": self._boundary,
            "image_axes": self._image_axes,
        }

    def _include(self, other: Self) -> None:
        self._doubts_void |= other._doubts_void
        with other._lock:
            self._totals.merge(other._settled())

    def _add_directly(self, pred: ArrayLike, truth: ArrayLike) -> bool:
        """Count plain arrays or lists of them into the totals, or add nothing and return False."""
        if self._per_image or self._boundary:
            return False
        pred_table, truth_table = self._tables
        with self._lock:
            return core.add_confusion(
                pred, truth, self._protocol.void, self._totals.cells, pred_table, truth_table
            )

    def _images(self, pred: Array, truth: Array) -> Iterable[tuple[Array, Array]]:
        shape, axes = truth.shape, self._image_axes
        if len(shape) <= axes or not (self._per_image or self._boundary):
            return [(pred, truth)]
        batch = -1, *(shape[:-1] if shape[-1] == 1 else shape)[-axes:]
        return zip(pred.reshape(batch), truth.reshape(batch), strict=True)

    def _add_as_pairs(self, images: Iterable[tuple[Array, Array]]) -> None:
        protocol, counted, bands = self._protocol, [], []
        for pred, truth in images:
            counted.append(rows := count_pairs(pred, truth))
            protocol.pred.check(rows[:, 0], "pred")
            protocol.truth.check(rows[:, 1], "truth")
            if self._boundary:
                masks, count = as_classes(pred, truth, rows, rows, protocol), protocol.num_classes
                bands.append(boundary_counts(*masks, count, ignore_index=count))
        with self._lock:
            self._totals.add_bands(bands)
            self._waiting += counted
            self._waiting_pairs += sum(map(len, counted))
            if len(self._waiting) >= BATCH_IMAGES or self._waiting_pairs > BATCH_PAIRS:
                self._settled()

    def _settled(self) -> Totals:
        """Return the totals, with nothing left waiting. The caller holds the lock."""
        waiting, images = self._waiting, self._totals.images
        self._waiting, self._waiting_pairs = [], 0
        for first in range(0, len(waiting), BATCH_IMAGES):
            pairs = Pairs.stack(waiting[first : first + BATCH_IMAGES])
            self._totals.add(pairs, images.numbered(pairs.images) if images else [])
        return self._totals

    def _refuse_label_ids(self) -> None:
        """Refuse label ids that were taken for train ids because they stayed within their range."""
        protocol, confusion = self._protocol, self._totals.confusion
        truth, pred = np.nonzero(confusion)
        pairs = Pairs(1, np.zeros_like(pred), pred, truth, confusion[truth, pred])
        label_ids = protocol.encoding("truth", "label")
        readings: dict[Side, Protocol] = {
            "pred": protocol._replace(pred=label_ids),
            "truth": protocol._replace(truth=label_ids),
        }
        for side, reading in readings.items():
            if clearly_fits_better(pairs, reading, protocol)[0]:
                raise InputError(
                    f"{side} looks like label ids of {protocol.dataset}, not train ids: "
                    f"make the meter with {side}_ids='label'"
                )
