"""What the values in a mask's file mean: labels, colours, a cut-out, scores or soft levels."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from regionkit._base.alpha import AlphaRule
from regionkit._base.arrays import Array, as_buffer
from regionkit._base.errors import InputError
from regionkit.io.alignment import align, in_fitting_order
from regionkit.io.files import blaming
from regionkit.io.grey_maps import grey_levels
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask
from regionkit.io.volumes import with_true_numbers
from regionkit.semantic.cells import SIDES, Side
from regionkit.semantic.class_axis import hot_entries
from regionkit.semantic.encoding import COLOUR, LabelMap
from regionkit.semantic.folder.channels import one_band, squeezed
from regionkit.semantic.folder.palettes import GREY, colours_of, greys_or_colours
from regionkit.semantic.folder.thresholds import (
    FOREGROUND,
    holds_labels,
    thresholded,
    with_foreground,
)
from regionkit.semantic.formats.class_tables import ColourTable
from regionkit.semantic.inputs import label_buffer, whole_labels
from regionkit.semantic.outputs import Output
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.presets import IdKind
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.resizing import Shape, nearest

NO_DATA_BELOW = np.float64(-1e30)
NOT_IN_TABLE = "the colour table has no such row"


class Labels(NamedTuple):
    """A file's labels, in which a colour is one item. A volume keeps its order in memory."""

    path: str
    mask: Mask
    ways: tuple[str, ...] = ()  # how it was read, for `Readings`


@dataclass(frozen=True)
class MaskReader:
    """Reads files as the options of a run say."""

    protocol: Protocol
    colours: ColourTable | None = None
    output: Output = Output()  # noqa: RUF009
    threshold: float | None = None  # a share of white, for both sides
    alpha: AlphaRule = "auto"
    ignore_geometry: bool = False

    def for_model(self, ids: IdKind | None, pred_map: LabelMap | None) -> Self:
        """Return the reader that knows all the values of one model's files, and of the truth."""
        protocol = self.protocol.with_ids("pred", ids, pred_map)
        if self.colours:
            colours = {COLOUR + colour: label for colour, label in self.colours.classes.items()}
            truth, pred = (protocol.encoding_of(s).extended(colours, NOT_IN_TABLE) for s in SIDES)
            protocol = protocol._replace(pred=pred, truth=truth)
        if self.threshold is not None:
            protocol = with_foreground(protocol)
        return replace(self, protocol=protocol)

    def read_pair(self, files: ImageFiles, truth: Mask) -> tuple[Labels, Labels]:
        """Read a prediction, and return it and its truth as labels."""
        pred = read_mask(files.pred)
        if pred.geometry or truth.geometry:
            with blaming(files.pred):
                turned = align(pred.pixels, pred.geometry, truth.geometry, self.ignore_geometry)
                turned = with_true_numbers(turned, pred.geometry, truth.geometry)
            pred = pred._replace(pixels=turned)
        # A picture of one band holds labels, as a baseline's may beside another model's logits.
        is_one_band = pred.bits and pred.pixels.ndim == truth.pixels.ndim == 2
        is_one_channel = self.threshold is not None and pred.pixels.squeeze().ndim <= 2
        if self.output.class_axis is None or is_one_band or is_one_channel:
            true_labels = self._labels(files.truth, truth, "truth")
            shape = true_labels.mask.pixels.shape if self.output.resize else None
            labels = self._labels(files.pred, pred, "pred", shape)
        else:
            labels, true_labels = self._without_class_axis(files, pred, truth)
        pixels, shape = labels.mask.pixels, true_labels.mask.pixels.shape
        if (turned := in_fitting_order(pixels, shape, self.ignore_geometry)) is not pixels:
            labels = labels._replace(mask=labels.mask._replace(pixels=turned))
        elif self.output.resize and pixels.ndim == len(shape) and pixels.shape != shape:
            resized = labels.mask._replace(pixels=nearest(pixels, shape))
            labels = Labels(labels.path, resized, (*labels.ways, "resized"))
        return labels, true_labels

    def values(self, stored: Array, labels: Labels) -> Array:
        """Turn stored numbers into plain labels or colours, as the kind of file requires."""
        mask = labels.mask
        if "threshold" in labels.ways:
            return stored * FOREGROUND
        if mask.pixels.dtype.kind == "V":
            dataset = self.protocol.dataset
            return stored + COLOUR if self.colours else greys_or_colours(stored, dataset)
        if self.colours is None:
            return stored
        is_grey = mask.bits and mask.bits <= 8 and not any(c % GREY for c in self.colours.classes)
        if mask.palette is None and not is_grey:
            return stored
        with blaming(labels.path):
            return np.asarray(COLOUR + colours_of(stored, mask))

    def _has_one_hot_bands(self, mask: Mask) -> bool:
        bands = mask.bands_last()
        is_fitting = mask.band_axis is not None and bands.shape[-1] == self.protocol.num_classes
        return is_fitting and bool(bands.any()) and hot_entries(bands, -1) is not None

    def _without_class_axis(
        self, files: ImageFiles, pred: Mask, truth: Mask
    ) -> tuple[Labels, Labels]:
        reduce = partial(self.output.without_class_axis, pred.pixels, protocol=self.protocol)
        # The truth's bands are colours, unless they are one-hot.
        is_picture = truth.pixels.ndim == 2 or truth.band_axis is not None or self.colours
        if is_picture and (self.colours or not self._has_one_hot_bands(truth)):
            true_labels = self._labels(files.truth, truth, "truth")
            with blaming(files.pred):
                pixels, _ = reduce(true_labels.mask.pixels)
        else:
            with blaming(f"{files.pred}, {files.truth}"):
                pixels, true_pixels = reduce(truth.pixels)
            true_labels = self._labels(files.truth, Mask(true_pixels), "truth")
        if pixels is pred.pixels:
            return self._labels(files.pred, pred, "pred"), true_labels
        labels = self._labels(files.pred, Mask(pixels), "pred")
        sides = np.delete(pred.pixels.shape, self.output.class_axis or 0)[-2:]
        is_resized = tuple(sides) != pixels.shape[-2:]
        return labels._replace(ways=(*labels.ways, *["resized"] * is_resized)), true_labels

    def _labels(self, path: str, mask: Mask, side: Side, shape: Shape | None = None) -> Labels:
        """Read one side. Soft levels are resized to `shape` before they are thresholded."""
        pixels = mask.pixels
        is_usual = pixels.ndim == 2 and pixels.dtype.kind == "u" and not mask.is_lossy
        if is_usual and self.threshold is None and pixels.size:
            return Labels(path, mask._replace(pixels=as_buffer(pixels)))
        with blaming(path):
            if pixels.size == 0:
                raise InputError(f"is empty: its shape is {pixels.shape}")
            if self.threshold is not None:
                return Labels(path, *self._two_classes(mask, side, self.threshold, shape))
            if mask.is_lossy:
                raise InputError(
                    "is a JPEG, whose values are not exact: for two classes give --threshold 0.5 "
                    "(threshold); more classes need a lossless format"
                )
            count = self.protocol.num_classes
            mask, ways = one_band(mask, count, bool(self.colours), self.alpha)
            if mask.pixels.dtype.kind != "V":
                advice = "; for logits give --class-axis, for one channel --threshold"
                labels = whole_labels(self._without_no_data(mask.pixels), "a mask", advice)
                mask = mask._replace(pixels=labels if labels.ndim > 2 else label_buffer(labels))
            return Labels(path, mask, ways)

    def _without_no_data(self, pixels: Array) -> Array:
        """Make void of the missing data in a float raster: NaN, or the type's lowest value."""
        if pixels.dtype.kind != "f" or pixels.min() > NO_DATA_BELOW:
            return pixels
        if (void := self.protocol.chosen_void) is None:
            raise InputError(
                f"holds {pixels.min()}. If that marks void, give --ignore-index 255 (ignore_index)"
            )
        return np.where(pixels > NO_DATA_BELOW, pixels, np.float64(void))

    def _two_classes(
        self, mask: Mask, side: Side, threshold: float, shape: Shape | None
    ) -> tuple[Mask, tuple[str, ...]]:
        """Threshold a file, unless it holds labels already."""
        encoding = self.protocol.encoding_of(side)
        if mask.band_axis is None and not mask.is_lossy:  # a palette's indices come first
            if (labels := holds_labels(squeezed(mask.pixels), encoding)) is not None:
                return mask._replace(pixels=labels), ("labels",) if labels.any() else ()
            if mask.palette is None:
                return thresholded(
                    squeezed(mask.pixels), threshold, shape, self.output.align_corners
                )
        levels, found = grey_levels(mask, self.alpha)
        ways = (found,) if found else ()
        if not mask.is_lossy and (labels := holds_labels(levels, encoding)) is not None:
            is_exact = levels.dtype == np.bool_ or not labels.any()
            return Mask(labels), ways if is_exact else (*ways, "labels")
        above, more_ways = thresholded(levels, threshold, shape, self.output.align_corners)
        return above, (*ways, *more_ways)
