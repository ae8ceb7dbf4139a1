"""The one path of semantic counts: the functions, the meter and the folder run all add to this."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic import black_and_white
from regionkit.semantic.bands import Bands, image_bands
from regionkit.semantic.black_and_white import WHITE, WhiteSides
from regionkit.semantic.cells import VOID_PRED, VOID_TRUTH, Side, add_codes, void_as_class_1
from regionkit.semantic.images import UNNAMED, ImageSummary, Source
from regionkit.semantic.inputs import each_pair, label_pair, without_class_axis
from regionkit.semantic.offsets import label_shift, refuse_label_ids, shift_advice
from regionkit.semantic.one_hot import has_channels, refuse_extra_axis
from regionkit.semantic.pairs import Pairs, count_pairs, values_in
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.totals import Totals

# Images are added up in batches, so that NumPy's cost for a call is shared among them.
BATCH_IMAGES, BATCH_PAIRS = 64, 50_000


class Counted(NamedTuple):
    """One image's `count_pairs`, with colours as `Encoding` knows them, and its optional extras."""

    pairs: Array
    bands: Bands | None = None
    source: Source = UNNAMED
    instance_pairs: Array | None = None


class Extras(NamedTuple):
    """What is worked out for each image, beside the confusion matrix."""

    image_scores: bool = False
    keep_images: bool = False
    boundary: bool = False
    image_axes: int = 2  # how many of an array's last axes make one image


class Accumulator:
    """Adds up images, and checks what their values mean once it has seen them all.

    Whether 255 is white shows only at the end. The cells can be rearranged then, but the extras
    cannot, so they are kept under each reading that is still possible.
    """

    def __init__(
        self,
        protocol: Protocol,
        cells: Array,
        extras: Extras = Extras(),  # noqa: B008
        inspect: Callable[[Sequence[Counted], Pairs], None] | None = None,
    ) -> None:
        self.protocol, self.extras = protocol, extras
        self._cells, self._void = cells, protocol.void
        self._tables = protocol.look_up_table("pred"), protocol.look_up_table("truth")
        self._inspect = inspect  # sees each batch before it is added
        # The sides on which no image has yet shown that 255 is void, by holding 1 as well.
        self._unproven = black_and_white.undecided_sides(protocol)
        self._waiting: list[Counted] = []
        self._waiting_pairs = 0
        self._images: dict[WhiteSides, ImageSummary] = {}
        self._bands: Bands = {}
        self._needs_pairs = extras.image_scores or extras.boundary
        for white in black_and_white.possible_readings(self._unproven) if self._needs_pairs else ():
            if extras.image_scores:
                self._images[white] = ImageSummary(protocol.with_white(white), extras.keep_images)
            if extras.boundary:
                self._bands[white] = np.zeros((2, protocol.num_classes), np.int64)

    def add_arrays(self, pred: ArrayLike, truth: ArrayLike, class_axis: int | None) -> None:
        """Add two arrays, or two lists of images. On an error, nothing is added."""
        void, cells, (pred_table, truth_table) = self._void, self._cells, self._tables
        is_added = False
        if class_axis is None and not self._needs_pairs:  # the core takes plain arrays as they are
            is_added = core.add_if_plain(pred, truth, void, cells, pred_table, truth_table)
        if not is_added:
            labels = [self._labels(*pair, class_axis) for pair in each_pair(pred, truth)]
            pred, truth = labels[0] if len(labels) == 1 else map(list, zip(*labels, strict=True))
            if not self._needs_pairs:
                is_added = core.add_confusion(pred, truth, void, cells, pred_table, truth_table)
            if not is_added:
                self._add_as_pairs(labels)
        if is_added and self._unproven and not core.is_ordinary(cells):
            self.note_void(pred, truth)

    def add_counted(self, image: Counted) -> None:
        """Add an image that has been counted already."""
        self._waiting.append(image)
        self._waiting_pairs += len(image.pairs)
        if len(self._waiting) == BATCH_IMAGES or self._waiting_pairs > BATCH_PAIRS:
            self.flush()

    def note_void(self, pred: ArrayLike, truth: ArrayLike) -> None:
        """Look, in arrays that are in the cells already, for an image that has both 1 and 255."""
        for side in self._unproven:
            _, ones, void = core.census(self._cells, side == "truth")
            if ones and void:
                given = truth if side == "truth" else pred
                arrays = given if isinstance(given, list) else [given]
                images = (image for array in arrays for image in self._split(array))
                if any({1, WHITE} <= values_in(image) for image in images):
                    self._prove_void(side)

    def merge(self, other: "Accumulator") -> None:
        """Add another's images, numbered on from these."""
        self.flush()
        self._cells += other.flush()
        self._unproven = tuple(side for side in self._unproven if side in other._unproven)
        self._images = {k: summary for k, summary in self._images.items() if k in other._images}
        for white, summary in self._images.items():
            summary.merge(other._images[white])
        for white, bands in self._bands.items():
            bands += other._bands[white]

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
                self._images = {k: summary for k, summary in self._images.items() if side not in k}
                if np.isin(pairs.image[values == WHITE], with_ones).any():
                    self._prove_void(side)
        codes = self.protocol.decode(pairs)
        add_codes(self._cells, codes.pred, codes.truth, codes.pixels)
        sources = [image.source for image in batch]
        for white, summary in self._images.items():
            summary.add(summary.protocol.decode(pairs) if white else codes, sources)
        for white, bands in self._bands.items():
            bands += sum(image.bands[white] for image in batch if image.bands)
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
        totals = Totals(self.protocol, cells, self._images.get(white), self._bands.get(white))
        return totals.result(
            black_and_white=white,
            label_shift=shift,
            void_pixels=int(cells[VOID_TRUTH:].sum()),
            **more,
        )

    def _labels(
        self, pred: ArrayLike, truth: ArrayLike, class_axis: int | None
    ) -> tuple[Array, Array]:
        count, void = self.protocol.num_classes, self.protocol.chosen_void
        if class_axis is not None:
            return label_pair(*without_class_axis(pred, truth, class_axis, count, void))
        pred, truth = label_pair(pred, truth)
        refuse_extra_axis(pred, truth, count)
        return pred, truth

    def _add_as_pairs(self, labels: list[tuple[Array, Array]]) -> None:
        """Count each image by itself. Arrays that hold a stray value end here too, in an error."""
        counted: list[Counted] = []
        for pred, truth in labels:
            if self._needs_pairs and self.extras.image_axes == 2 and has_channels(truth.shape):
                raise InputError(
                    f"masks of shape {truth.shape} seem to have channels: for scores of each "
                    "image, give one channel, or image_axes=3 for volumes"
                )
            if truth.ndim > self.extras.image_axes and (self._needs_pairs or self._unproven):
                counted += map(self._count, self._split(pred), self._split(truth))
            else:
                counted.append(self._count(pred, truth))
        for image in counted:
            self.add_counted(image)

    def _split(self, labels: Array) -> Iterable[Array]:
        """Return the images of a batch. A last axis of length 1 is a channel."""
        shape, axes = labels.shape, self.extras.image_axes
        if len(shape) <= axes:
            return [labels]
        return list(labels.reshape(-1, *(shape[:-1] if shape[-1] == 1 else shape)[-axes:]))

    def _count(self, pred: Array, truth: Array) -> Counted:
        pairs = count_pairs(pred, truth)
        self.protocol.pred.check(pairs[:, 0], "pred")
        self.protocol.truth.check(pairs[:, 1], "truth")
        if not self.extras.boundary:
            return Counted(pairs)
        return Counted(pairs, image_bands(pred, truth, pairs, pairs, self.protocol))

    def _prove_void(self, side: Side) -> None:
        self._unproven = tuple(other for other in self._unproven if other != side)
