"""Semantic scores accumulated over batches."""

import threading
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from regionkit._arrays import Array, ArrayLike
from regionkit._checks import whole_number
from regionkit._meters import Meter
from regionkit.semantic.boundary import boundary_counts
from regionkit.semantic.confusion import count_cells
from regionkit.semantic.conventions import clearly_fits_better
from regionkit.semantic.encoding import LabelMap
from regionkit.semantic.images import ImageSummary
from regionkit.semantic.inputs import IgnoreIndex, each_pair, label_pair
from regionkit.semantic.logits import best_class
from regionkit.semantic.pairs import Pairs, count_pairs
from regionkit.semantic.presets import AMBIGUOUS, Dataset, Ids
from regionkit.semantic.protocol import ClassNames, Protocol, Side, make_protocol
from regionkit.semantic.relabel import as_classes
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent
from regionkit.semantic.totals import Totals

# Past this many classes, a fresh matrix for each batch costs more than listing the pairs in it.
MOST_DENSE_CLASSES = 400

_ADDING = threading.Lock()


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
        self._is_plain = self._protocol == plain
        self._per_image, self._boundary = bool(per_image), bool(boundary)
        self._image_axes = whole_number(image_axes, "image_axes", 1)
        self.reset()

    def reset(self) -> None:
        """Forget everything that was added."""
        images = ImageSummary(self._protocol, keep=True) if self._per_image else None
        self._totals = Totals(self._protocol, images, self._boundary)
        self._is_empty = True

    def update(self, pred: ArrayLike, truth: ArrayLike, *, class_axis: int | None = None) -> None:
        """Add label arrays of any one shape, or lists of images. On an error, nothing is added.

        With `class_axis`, `pred` holds logits along that axis.
        """
        protocol = self._protocol
        is_simple = self._is_plain and not (self._per_image or self._boundary)
        if is_simple and protocol.num_classes <= MOST_DENSE_CLASSES:
            cells = count_cells(pred, truth, protocol.num_classes, protocol.void, class_axis)
            with _ADDING:
                self._totals.cells += cells
        else:
            self._update_by_pairs(self._images(pred, truth, class_axis))
        self._is_empty = False

    def result(self) -> SemanticResult:
        """Return the scores of all that has been added so far."""
        if self._is_empty:
            raise ValueError("the meter is empty: call update first")
        if self._is_plain and self._protocol.dataset in AMBIGUOUS:
            self._refuse_label_ids()
        return self._totals.result()

    def __repr__(self) -> str:
        pixels = int(self._totals.cells[:-1].sum())
        return f"<SemanticMeter of {self._protocol.num_classes} classes and {pixels} pixels>"

    def _options(self) -> dict[str, object]:
        return self._protocol._asdict() | {
            "per_image": self._per_image,
            "boundary": self._boundary,
            "image_axes": self._image_axes,
        }

    def _include(self, other: Self) -> None:
        self._is_empty &= other._is_empty
        self._totals.merge(other._totals)

    def _images(
        self, pred: ArrayLike, truth: ArrayLike, class_axis: int | None
    ) -> Iterator[tuple[Array, Array]]:
        apart = self._per_image or self._boundary
        for one_pred, one_truth in each_pair(pred, truth):
            if class_axis is not None:
                one_pred = best_class(one_pred, class_axis, self._protocol.num_classes)
            one_pred, one_truth = label_pair(one_pred, one_truth, keep_axes=apart)
            shape = -1, *(self._image_shape(one_truth.shape) if apart else [one_truth.size])
            yield from zip(one_pred.reshape(shape), one_truth.reshape(shape), strict=True)

    def _image_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        has_channel = len(shape) > self._image_axes and shape[-1] == 1
        return (shape[:-1] if has_channel else shape)[-self._image_axes :]

    def _update_by_pairs(self, images: Iterable[tuple[Array, Array]]) -> None:
        count, counted, bands = self._protocol.num_classes, [], []
        for pred, truth in images:
            counted.append(rows := count_pairs(pred, truth))
            if self._boundary:
                masks = as_classes(pred, truth, rows, rows, self._protocol)
                bands.append(boundary_counts(*masks, count, ignore_index=count))
        decoded = self._protocol.decode(Pairs.stack(counted))
        with _ADDING:
            first = self._totals.images.count if self._totals.images else 0
            sources = [(str(first + number), None, None) for number in range(len(counted))]
            self._totals.add(decoded, bands, sources)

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
                raise ValueError(
                    f"{side} looks like label ids of {protocol.dataset}, not train ids: "
                    f"make the meter with {side}_ids='label'"
                )
