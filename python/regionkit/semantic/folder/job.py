"""The work done on each image of a semantic folder run: read its masks and count their pairs."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import blaming
from regionkit.io.masks import read_mask
from regionkit.semantic.accumulator import Counted
from regionkit.semantic.bands import image_bands
from regionkit.semantic.black_and_white import WhiteSides, white_in_image
from regionkit.semantic.folder.layout import Files
from regionkit.semantic.folder.palettes import refuse_renumbered
from regionkit.semantic.folder.reading import Labels, MaskReader
from regionkit.semantic.images import ImageScore, Source
from regionkit.semantic.instances import check_instance_ids
from regionkit.semantic.logits import whole_labels
from regionkit.semantic.one_hot import refuse_extra_axis
from regionkit.semantic.pairs import count_pairs
from regionkit.semantic.presets import AMBIGUOUS
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.relabel import as_classes


class CountedFiles(NamedTuple):
    """One image's counts, and what was done to get them."""

    files: Files
    counted: Counted
    was_resized: bool
    pred_ways: tuple[str, ...]
    truth_ways: tuple[str, ...]


class Misfit(NamedTuple):
    """A prediction whose shape is not its truth's."""

    path: str
    shape: tuple[int, ...]
    true_shape: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.path} has shape {self.shape}, not {self.true_shape}"


@dataclass(frozen=True)
class CountImage:
    """The job. Pixels are never looked up one by one: only the few values that occur are."""

    reader: MaskReader
    resize: bool
    boundary: bool = False

    def __call__(self, files: Files) -> CountedFiles | Misfit:
        """Count one image."""
        protocol = self.reader.protocol
        pred, truth, was_resized = self._read_pair(files.pred, files.truth)
        pixels = pred.mask.pixels, truth.mask.pixels
        if pixels[0].shape != pixels[1].shape:
            return Misfit(files.pred, pixels[0].shape, pixels[1].shape)
        stored, pairs = self._count(pred, truth)
        has_palette = pred.mask.palette is not None or truth.mask.palette is not None
        if has_palette and self.reader.colours is None and protocol.dataset not in AMBIGUOUS:
            reading = protocol.with_white(white_in_image(pairs, protocol))
            with blaming(files.pred):
                refuse_renumbered(pred.mask, truth.mask, stored, pairs, reading)
        bands = None
        if self.boundary:
            check_values(files[:3], pairs, protocol)
            with blaming(files.truth):
                bands = image_bands(*pixels, stored, pairs, protocol)
        instance_pairs = self._count_instances(files.instances, pred) if files.instances else None
        counted = Counted(pairs, bands, files[:3], instance_pairs)
        return CountedFiles(files, counted, was_resized, pred.ways, truth.ways)

    def read_masks(self, white: WhiteSides, image: ImageScore) -> tuple[Array, Array]:
        """Read a scored image's prediction and truth again, as `as_classes` gives them."""
        pred, truth, _ = self._read_pair(str(image.pred_path), str(image.truth_path))
        protocol = self.reader.protocol.with_white(white)
        return as_classes(pred.mask.pixels, truth.mask.pixels, *self._count(pred, truth), protocol)

    def _read_pair(self, pred_path: str, truth_path: str) -> tuple[Labels, Labels, bool]:
        pred, truth = self.reader.read_pair(pred_path, truth_path)
        pixels, shape = pred.mask.pixels, truth.mask.pixels.shape
        is_resized = self.resize and pixels.ndim == len(shape) and pixels.shape != shape
        if is_resized:
            pred = pred._replace(mask=pred.mask._replace(pixels=_resized(pixels, shape)))
        return pred, truth, is_resized

    def _count(self, pred: Labels, truth: Labels) -> tuple[Array, Array]:
        """Return the pairs as they are stored, and as the protocol knows them."""
        pixels, count = (pred.mask.pixels, truth.mask.pixels), self.reader.protocol.num_classes
        with blaming(pred.path):
            is_volume = pixels[1].ndim > 2 and "V" not in (side.dtype.kind for side in pixels)
            if is_volume and self.reader.class_axis is None:
                refuse_extra_axis(*pixels, count)
            stored = count_pairs(*pixels)
        pairs = stored.copy()
        pairs[:, 0] = self.reader.values(stored[:, 0], pred)
        pairs[:, 1] = self.reader.values(stored[:, 1], truth)
        return stored, pairs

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


def check_values(source: Source, pairs: Array, protocol: Protocol) -> None:
    """Raise an error that names the file, if either holds a value that `protocol` does not know."""
    _, pred, truth = map(str, source)
    with blaming(truth):
        protocol.truth.check(pairs[:, 1], "the truth")
    with blaming(pred):
        protocol.pred.check(pairs[:, 0], "the prediction")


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
