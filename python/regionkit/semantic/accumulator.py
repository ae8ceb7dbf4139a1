"""The running counts that the functions, the meter and the folder run all add to."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._core import semantic as core
from regionkit.semantic import black_and_white
from regionkit.semantic.batches import each_image, split
from regionkit.semantic.black_and_white import WHITE, WhiteSides
from regionkit.semantic.cells import VOID_PRED, VOID_TRUTH, add_codes, copy_matrix, void_as_class_1
from regionkit.semantic.class_axis import refuse_extra_axis
from regionkit.semantic.inputs import each_pair, label_pair
from regionkit.semantic.masks import Masks
from regionkit.semantic.measures.chosen import Chosen, MaskMeasures
from regionkit.semantic.measures.measure import Batch
from regionkit.semantic.numbering import label_shift, refuse_label_ids, shift_advice
from regionkit.semantic.outputs import Output
from regionkit.semantic.pairs import CountedImage, Pairs, count_pairs, values_in
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Areas
from regionkit.semantic.surfaces.comparison import Spacing

# Images are added up in batches, so that NumPy's cost for a call is shared among them.
BATCH_IMAGES, BATCH_PAIRS = 64, 50_000
NO_MEASURES = Chosen()


class Accumulator:
    """Adds up images, and checks what their values mean once it has seen them all.

    Whether 255 is white shows only at the end. The cells can be rearranged then, but the measures'
    totals cannot, so they are kept under each reading that is still possible.

    `each_image` says what an image is. `inspect` sees each batch before it is added.
    """

    def __init__(
        self,
        protocol: Protocol,
        cells: Array,
        chosen: Chosen = NO_MEASURES,
        keep_images: bool = False,
        image_axes: int | None = None,
        inspect: Callable[[Sequence[CountedImage], Pairs], None] | None = None,
    ) -> None:
        self.protocol, self._image_axes, self._inspect = protocol, image_axes, inspect
        self._cells, self._void = cells, protocol.void
        self._tables = protocol.look_up_table("pred"), protocol.look_up_table("truth")
        # The sides on which no image has yet shown that 255 is void, by holding 1 as well.
        self._unproven = black_and_white.undecided_sides(protocol)
        self._waiting: list[CountedImage] = []
        self._waiting_pairs = 0
        self._needs_pairs = any(measure.needs != "matrix" for measure in chosen.measures)
        self._spacing, self._needs_spacing = chosen.spacing, chosen.needs_spacing
        self._on_masks = MaskMeasures(protocol, chosen) if chosen.needs_masks else None
        self._measures = {
            white: chosen.start(protocol.with_white(white), keep_images)
            for white in (
                black_and_white.possible_readings(self._unproven) if chosen.measures else ()
            )
        }

    def add_arrays(
        self, pred: ArrayLike, truth: ArrayLike, output: Output | None, spacing: Spacing = None
    ) -> None:
        """Add two arrays, or two lists of images. On an error, nothing is added."""
        void, cells, (pred_table, truth_table) = self._void, self._cells, self._tables
        is_added = False
        if output is None and not self._needs_pairs:  # the core takes plain arrays as they are
            is_added = core.add_if_plain(pred, truth, void, cells, pred_table, truth_table)
        if not is_added:
            is_list = isinstance(pred, (list, tuple)) or isinstance(truth, (list, tuple))
            labels = [self._labels(*pair, output) for pair in each_pair(pred, truth)]
            pred, truth = labels[0] if len(labels) == 1 else map(list, zip(*labels, strict=True))
            if not self._needs_pairs:
                is_added = core.add_confusion(pred, truth, void, cells, pred_table, truth_table)
            if not is_added:
                self._add_as_pairs(labels, is_list, spacing)
        if is_added and self._unproven and not core.is_ordinary(cells):
            self.note_void(pred, truth)

    def add_counted(self, image: CountedImage) -> None:
        """Add an image that has been counted already."""
        self._waiting.append(image)
        self._waiting_pairs += len(image.pairs)
        if len(self._waiting) == BATCH_IMAGES or self._waiting_pairs > BATCH_PAIRS:
            self.flush()

    def note_void(self, pred: ArrayLike, truth: ArrayLike) -> None:
        """In arrays already counted, look for an image with both 1 and 255: then 255 is void."""
        for side in self._unproven:
            _, ones, void = core.marginal(self._cells, side == "truth")
            if ones and void:
                given = truth if side == "truth" else pred
                arrays = given if isinstance(given, list) else [given]
                images = (image for array in arrays for image in self._split(array))
                if any({1, WHITE} <= values_in(image) for image in images):
                    self._unproven = tuple(other for other in self._unproven if other != side)

    def merge(self, other: "Accumulator") -> None:
        """Add another's images, numbered on from these."""
        self.flush()
        self._cells += other.flush()
        self._unproven = tuple(side for side in self._unproven if side in other._unproven)
        self._measures = {k: ours for k, ours in self._measures.items() if k in other._measures}
        for white, measures in self._measures.items():
            for ours, theirs in zip(measures, other._measures[white], strict=True):
                ours.merge(theirs)

    def flush(self) -> Array:
        """Add the images that are waiting, and return the cells."""
        if not (batch := self._waiting):
            return self._cells
        self._waiting, self._waiting_pairs = [], 0
        pairs = Pairs.stack([image.pairs for image in batch])
        if self._inspect:
            self._inspect(batch, pairs)
        for side in self._unproven:
            values = pairs.truth if side == "truth" else pairs.pred
            if len(with_ones := pairs.image[values == 1]):
                self._measures = {k: kept for k, kept in self._measures.items() if side not in k}
                if np.isin(pairs.image[values == WHITE], with_ones).any():
                    self._unproven = tuple(other for other in self._unproven if other != side)
        codes = self.protocol.decode(pairs)
        add_codes(self._cells, codes.pred, codes.truth, codes.pixels)
        for white, measures in self._measures.items():
            classes = self.protocol.with_white(white).decode(pairs) if white else codes
            for measure in measures:
                measure.add(Batch(batch, pairs, classes, white))
        return self._cells

    def checked(self, is_one_call: bool = False) -> tuple[Array, WhiteSides, int]:
        """Run every check. Return the cells to score, the white sides and the `label_shift`."""
        cells = self.flush()
        if self.protocol.dataset:
            refuse_label_ids(cells[:VOID_PRED], self.protocol)
        if core.is_ordinary(cells):
            return cells, (), 0
        white = black_and_white.white_sides(cells, self.protocol, self._unproven, is_one_call)
        for side in white:
            cells = void_as_class_1(cells, side)
        if shift := label_shift(cells[:VOID_PRED]):
            warnings.warn(shift_advice(shift), stacklevel=4)  # the line that called regionkit
        return cells, white, shift

    def result(self, **more: Any) -> SemanticResult:
        """Work out every score. `more` gives further fields."""
        cells, white, shift = self.checked()
        protocol = self.protocol
        correct, true, predicted, union = core.areas(cells)
        is_void = ~protocol.is_counted(np.arange(protocol.num_classes))
        predicted[is_void] = union[is_void] = 0
        areas = Areas(cells, correct, true, predicted, union, protocol.averaged(), protocol.absent)
        for measure in self._measures[white]:
            more |= measure.fields(areas)
        return SemanticResult(
            class_names=protocol.names,
            true_pixels=true,
            void_predictions=cells[VOID_PRED].copy(),
            confusion=copy_matrix(cells),
            dataset=protocol.dataset,
            ignore_index=protocol.void,
            excluded=protocol.excluded,
            absent=protocol.absent,
            void_pixels=int(cells[VOID_TRUTH:].sum()),
            black_and_white=white,
            label_shift=shift,
            **more,
        )

    def _labels(
        self, pred: ArrayLike, truth: ArrayLike, output: Output | None
    ) -> tuple[Array, Array]:
        pred, truth = label_pair(
            *output.labels(pred, truth, self.protocol) if output else (pred, truth)
        )
        if output is None or output.class_axis is None:
            refuse_extra_axis(pred, truth, self.protocol.num_classes)
        return pred, truth

    def _add_as_pairs(
        self, labels: list[tuple[Array, Array]], is_list: bool, spacing: Spacing
    ) -> None:
        """Count each image by itself. This also finds the error in arrays that the core refused."""
        if self._needs_pairs:
            spacing = self._spacing if spacing is None else spacing
            how = is_list, self._image_axes, spacing, self._needs_spacing
            counted = [self._count(*image) for image in each_image(labels, *how)]
        else:
            sides = [map(self._split, pair) for pair in labels]
            images = (image for own in sides for image in zip(*own, strict=True))
            counted = [self._count(*image) for image in (images if self._unproven else labels)]
        for image in counted:
            self.add_counted(image)

    def _split(self, labels: Array) -> list[Array]:
        return split(labels, self._image_axes or 2)

    def _count(self, pred: Array, truth: Array, spacing: Spacing = None) -> CountedImage:
        pairs = count_pairs(pred, truth)
        self.protocol.pred.check(pairs[:, 0], "pred")
        self.protocol.truth.check(pairs[:, 1], "truth")
        if not self._on_masks:
            return CountedImage(pairs, {})
        return CountedImage(pairs, self._on_masks(Masks(pred, truth, pairs, pairs, spacing)))
