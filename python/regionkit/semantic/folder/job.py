"""The work done on each image of a semantic folder run: read its masks and count their pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import blaming
from regionkit.io.masks import read_mask
from regionkit.semantic.black_and_white import WhiteSides, white_in_image
from regionkit.semantic.class_axis import refuse_extra_axis
from regionkit.semantic.folder.palettes import refuse_renumbered
from regionkit.semantic.folder.reading import Labels, MaskReader
from regionkit.semantic.inputs import whole_labels
from regionkit.semantic.masks import Masks, as_classes, measure_masks
from regionkit.semantic.measures.instance_iou import check_instance_ids
from regionkit.semantic.measures.measure import Measure
from regionkit.semantic.measures.per_image import ImageScore
from regionkit.semantic.pairs import CountedImage, ImageFiles, count_pairs
from regionkit.semantic.presets import WITH_OWN_IDS
from regionkit.semantic.protocol import Protocol

# An image's counts, and the ways in which its prediction and its truth were read.
CountedFiles: TypeAlias = tuple[CountedImage, tuple[str, ...], tuple[str, ...]]


class ShapeMismatch(NamedTuple):
    """A prediction whose shape is not its truth's."""

    path: str
    shape: tuple[int, ...]
    true_shape: tuple[int, ...]


@dataclass(frozen=True)
class CountImage:
    """Counts one image's files. Only the few values that occur are looked up, never each pixel."""

    reader: MaskReader
    resize: bool
    measures: Sequence[type[Measure]] = ()  # those that need whole masks

    def __call__(self, files: ImageFiles) -> CountedFiles | ShapeMismatch:
        """Count one image."""
        protocol = self.reader.protocol
        pred, truth = self._read_pair(files.pred, files.truth)
        shapes = pred.mask.pixels.shape, truth.mask.pixels.shape
        if shapes[0] != shapes[1]:
            return ShapeMismatch(files.pred, *shapes)
        masks = self._count(pred, truth)
        has_palette = pred.mask.palette is not None or truth.mask.palette is not None
        if has_palette and self.reader.colours is None and protocol.dataset not in WITH_OWN_IDS:
            reading = protocol.with_white(white_in_image(masks.values, protocol))
            with blaming(files.pred):
                refuse_renumbered(pred.mask, truth.mask, masks, reading)
        image = CountedImage(masks.values, {}, files)
        if self.measures:
            check_values(image, protocol)
            with blaming(files.truth):
                image = image._replace(measured=measure_masks(masks, protocol, self.measures))
        if files.instances:
            image = image._replace(instance_pairs=self._count_instances(files.instances, pred))
        return image, pred.ways, truth.ways

    def read_masks(self, white: WhiteSides, image: ImageScore) -> tuple[Array, Array]:
        """Read a scored image's prediction and truth again, as `as_classes` gives them."""
        pred, truth = self._read_pair(str(image.pred_path), str(image.truth_path))
        return as_classes(self._count(pred, truth), self.reader.protocol.with_white(white))

    def _read_pair(self, pred_path: str, truth_path: str) -> tuple[Labels, Labels]:
        pred, truth = self.reader.read_pair(pred_path, truth_path)
        pixels, shape = pred.mask.pixels, truth.mask.pixels.shape
        if self.resize and pixels.ndim == len(shape) and pixels.shape != shape:
            resized = pred.mask._replace(pixels=_resized(pixels, shape))
            pred = Labels(pred.path, resized, (*pred.ways, "resized"))
        return pred, truth

    def _count(self, pred: Labels, truth: Labels) -> Masks:
        pixels, count = (pred.mask.pixels, truth.mask.pixels), self.reader.protocol.num_classes
        with blaming(pred.path):
            is_volume = pixels[1].ndim > 2 and "V" not in (side.dtype.kind for side in pixels)
            if is_volume and self.reader.class_axis is None:
                refuse_extra_axis(*pixels, count)
            stored = count_pairs(*pixels)
        pairs = stored.copy()
        pairs[:, 0] = self.reader.values(stored[:, 0], pred)
        pairs[:, 1] = self.reader.values(stored[:, 1], truth)
        return Masks(*pixels, stored, pairs)

    def _count_instances(self, path: str, pred: Labels) -> Array:
        pixels = pred.mask.pixels
        with blaming(path):
            ids = whole_labels(read_mask(path).pixels, "an instance file")
            if ids.shape != pixels.shape:
                raise InputError(f"has shape {ids.shape}, but its labels have {pixels.shape}")
            pairs = count_pairs(pixels, ids)
            check_instance_ids(pairs[:, 1])
        pairs[:, 0] = self.reader.values(pairs[:, 0], pred)
        return pairs


def check_values(image: CountedImage, protocol: Protocol) -> None:
    """Raise an error that names the file, if either holds a value that `protocol` does not know."""
    with blaming(image.files.truth):
        protocol.truth.check(image.pairs[:, 1], "truth", "the truth")
    with blaming(image.files.pred):
        protocol.pred.check(image.pairs[:, 0], "pred", "the prediction")


def _resized(pixels: Array, shape: tuple[int, ...]) -> Array:
    for axis in reversed(range(len(shape))):
        if pixels.shape[axis] != shape[axis]:
            pixels = pixels.take(_nearest(pixels.shape[axis], shape[axis]), axis)
    return pixels


@lru_cache(maxsize=256)
def _nearest(size: int, new_size: int) -> Array:
    """Return the positions from which Pillow's nearest-neighbour resize takes its pixels."""
    positions = Image.fromarray(np.arange(size, dtype=np.int32)[None])
    return np.asarray(positions.resize((new_size, 1), Image.Resampling.NEAREST), np.intp).ravel()
