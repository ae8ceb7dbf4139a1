"""Semantic scores accumulated over batches."""

import threading
from collections.abc import Iterable
from typing import Any, Self

from regionkit._base.arrays import ArrayLike
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._base.meters import Meter
from regionkit.semantic.accumulator import Accumulator
from regionkit.semantic.cells import VOID_TRUTH, empty_cells
from regionkit.semantic.encoding import LabelMap
from regionkit.semantic.inputs import IgnoreIndex
from regionkit.semantic.measures import OPTIONAL
from regionkit.semantic.measures.chosen import OWNERS, asked_for, no_effect
from regionkit.semantic.outputs import output_of
from regionkit.semantic.presets import DatasetName, IdKind
from regionkit.semantic.protocol import ClassNames, make_protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent
from regionkit.semantic.surfaces.comparison import Spacing


class SemanticMeter(Meter):
    """Adds up batches of masks, and scores them as one dataset. Meters pickle, and merge with `+`.

    Parameters
    ----------
    num_classes, class_names, dataset
        The classes: their number, their names, or a standard dataset's.
    ignore_index
        The void value: by default 255, unless that is a class. Void truth is dropped, and a void
        prediction is a miss. With two classes and no value given here, a side that only ever holds
        0 and 255 is black and white, and its 255 is class 1.
    exclude
        Classes, by number or name, that are counted but left out of the means.
    absent
        "skip" leaves out of the means the classes that neither side has, and "truth-only" all that
        the truth lacks. "zero" scores them 0.
    pred_map, truth_map
        From stored values to classes, or to None for void. Other values stay as they are.
    pred_ids, truth_ids
        "label" if that side holds the dataset's own ids. The default is train ids, 0 to C - 1.
    reduce_zero_label
        The truth's 0 is void, and its classes count from 1. Predictions still count from 0.
    per_image
        Keep each image's counts, for mIoU-I, mIoU-C, the worst images and `miou_interval`.
    image_axes
        For `per_image` and `measures`, how many of the last axes make one image: 3 for volumes. A
        further last axis of length 1 is a channel. By default each volume in a list is one image,
        and else an image has as many axes as `spacing` has numbers, or 2. `surface` refuses an
        array that could be either a volume or a batch.
    **measures
        Optional measures to add, by name, and their options. `boundary=True` adds Boundary IoU.
        `surface=True` adds each case's Dice and surface distances, and takes `spacing`,
        `convention`, `tolerance`, `percentile`, `regions` and `include_background` as
        `surface_distances` does.

    Examples
    --------
    >>> import regionkit as rk
    >>> meter = rk.SemanticMeter(class_names=["road", "car"])
    >>> meter.update([0, 1, 1], [0, 0, 1])
    >>> meter.update([0, 0], [0, 0])
    >>> meter.result().iou.tolist()
    [0.75, 0.5]
    """

    def __init__(
        self,
        num_classes: int | None = None,
        *,
        dataset: DatasetName | None = None,
        class_names: ClassNames | None = None,
        ignore_index: IgnoreIndex = "auto",
        exclude: Iterable[int | str] = (),
        absent: Absent = "skip",
        pred_map: LabelMap | None = None,
        truth_map: LabelMap | None = None,
        pred_ids: IdKind | None = None,
        truth_ids: IdKind | None = None,
        reduce_zero_label: bool = False,
        per_image: bool = False,
        image_axes: int | None = None,
        **measures: Any,
    ) -> None:
        chosen = asked_for(measures).adding("matrix")
        self._chosen = chosen.adding("pairs") if per_image else chosen
        protocol = make_protocol(num_classes, ignore_index, dataset, class_names, exclude, absent)
        protocol = protocol.with_ids("pred", pred_ids, pred_map)
        self._protocol = protocol.with_truth(truth_ids, truth_map, reduce_zero_label)
        self._per_image = bool(per_image)
        self._image_axes = None if image_axes is None else whole_number(image_axes, "image_axes", 1)
        self._lock = threading.RLock()
        self.reset()

    def reset(self) -> None:
        """Forget everything that was added."""
        options = self._chosen, self._per_image, self._image_axes
        cells = empty_cells(self._protocol.num_classes)
        with self._lock:
            self._counts = Accumulator(self._protocol, cells, *options)

    def update(
        self,
        pred: ArrayLike,
        truth: ArrayLike,
        *,
        class_axis: int | None = None,
        resize: bool = False,
        align_corners: bool = False,
        threshold: float | None = None,
        spacing: Spacing = None,
    ) -> None:
        """Add a batch. On an error, nothing is added.

        Parameters
        ----------
        pred, truth
            Arrays of labels with one shape, or lists of such images.
        class_axis
            `pred` holds logits along this axis, or either side is one-hot along it.
        resize, align_corners
            Bring `pred` to the truth's height and width. Scores are resized as by torch's bilinear
            `interpolate` with this `align_corners`, and labels by nearest neighbour.
        threshold
            `pred` is one channel; class 1 is above this: 0.5 for probabilities, or 0 for logits.
        spacing
            For `surface`, in place of the meter's: a voxel's size along each axis of one case, or a
            row of such sizes for each case.
        """
        if spacing is not None and not self._chosen.needs_spacing:
            raise no_effect("spacing")
        output = output_of(class_axis, resize, align_corners, threshold)
        with self._lock:
            self._counts.add_arrays(pred, truth, output, spacing)

    def result(self) -> SemanticResult:
        """Score all that has been added so far.

        Returns
        -------
        SemanticResult
            The scores. Later updates do not change it.
        """
        with self._lock:
            if not self._counts.flush().any():
                raise InputError("the meter is empty: call update first")
            return self._counts.result()

    def __repr__(self) -> str:
        with self._lock:
            pixels = int(self._counts.flush()[:VOID_TRUTH].sum())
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
        options = self._protocol._asdict()
        options["ignore_index"] = options.pop("void"), options.pop("is_void_chosen")
        chosen = {name: measure in self._chosen.measures for name, measure in OPTIONAL.items()}
        options |= dict.fromkeys(OWNERS)  # a meter that lacks a measure has the same keys
        for measure in self._chosen.start(self._protocol):
            options |= measure.settings()
        return {**chosen, **options, "per_image": self._per_image, "image_axes": self._image_axes}

    def _include(self, other: Self) -> None:
        with other._lock:
            self._counts.merge(other._counts)
