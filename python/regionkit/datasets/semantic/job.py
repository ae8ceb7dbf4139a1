"""The work done on each image of a semantic folder run: read its masks and count their pairs."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from regionkit._arrays import Array, as_buffer
from regionkit._errors import InputError
from regionkit.datasets.semantic.layout import Files
from regionkit.datasets.semantic.palettes import GREY, colours_of, refuse_renumbered
from regionkit.io.class_tables import ColourTable
from regionkit.io.files import blaming
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask
from regionkit.semantic.boundary import boundary_counts
from regionkit.semantic.encoding import COLOUR, STRAY
from regionkit.semantic.images import ImageScore
from regionkit.semantic.inputs import label_buffer
from regionkit.semantic.instances import check_instance_ids
from regionkit.semantic.logits import best_class, whole_labels
from regionkit.semantic.pairs import count_pairs
from regionkit.semantic.presets import AMBIGUOUS
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.relabel import as_classes


class Counted(NamedTuple):
    """One image's `count_pairs`, with colours as `Encoding` knows them, and its optional extras."""

    files: Files
    pairs: Array
    instance_pairs: Array | None
    bands: Array | None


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

    protocol: Protocol
    colours: ColourTable | None
    resize: bool
    class_axis: int | None
    boundary: bool

    def __call__(self, files: Files) -> Counted | Misfit:
        """Count one image."""
        pred, truth = self._read_pair(files)
        if pred.pixels.shape != truth.pixels.shape:
            return Misfit(files.pred, pred.pixels.shape, truth.pixels.shape)
        stored, pairs = self._count(files, pred, truth)
        has_palette = pred.palette is not None or truth.palette is not None
        if has_palette and self.colours is None and self.protocol.dataset not in AMBIGUOUS:
            with blaming(files.pred):
                refuse_renumbered(pred, truth, stored, pairs, self.protocol)
        instance_pairs = bands = None
        if files.instances:
            instance_pairs = self._count_instances(files.instances, pred, files.pred)
        if self.boundary:
            check_values(files, pairs, self.protocol)
            count = self.protocol.num_classes
            with blaming(files.truth):
                masks = as_classes(pred.pixels, truth.pixels, stored, pairs, self.protocol)
                bands = boundary_counts(*masks, count, ignore_index=count)
        return Counted(files, pairs, instance_pairs, bands)

    def read_masks(self, image: ImageScore) -> tuple[Array, Array]:
        """Read a scored image's prediction and truth again, as `as_classes` gives them."""
        files = Files(image.name, str(image.pred_path), str(image.truth_path), None)
        pred, truth = self._read_pair(files)
        stored, pairs = self._count(files, pred, truth)
        return as_classes(pred.pixels, truth.pixels, stored, pairs, self.protocol)

    def _read_pair(self, files: Files) -> tuple[Mask, Mask]:
        pred, truth = self._read(files.pred, self.class_axis), self._read(files.truth)
        if self.resize and pred.pixels.ndim == truth.pixels.ndim:
            pred = pred._replace(pixels=_resized(pred.pixels, truth.pixels.shape))
        return pred, truth

    def _count(self, files: Files, pred: Mask, truth: Mask) -> tuple[Array, Array]:
        """Return the pairs as they are stored, and as the protocol knows them."""
        with blaming(files.name):
            stored = count_pairs(pred.pixels, truth.pixels)
        pairs = stored.copy()
        pairs[:, 0] = self._values(stored[:, 0], pred, files.pred)
        pairs[:, 1] = self._values(stored[:, 1], truth, files.truth)
        return stored, pairs

    def _count_instances(self, path: str, pred: Mask, pred_path: str) -> Array:
        ids = self._read(path).pixels
        with blaming(path):
            if ids.shape != pred.pixels.shape:
                raise InputError(f"has shape {ids.shape}, but its labels have {pred.pixels.shape}")
            pairs = count_pairs(pred.pixels, ids)
            check_instance_ids(pairs[:, 1])
        pairs[:, 0] = self._values(pairs[:, 0], pred, pred_path)
        return pairs

    def _read(self, path: str, class_axis: int | None = None) -> Mask:
        """Read a mask as a label buffer, in which a colour is one item."""
        pixels, palette, bits = read_mask(path)
        with blaming(path):
            if class_axis is not None:
                pixels = best_class(pixels, class_axis, self.protocol.num_classes)
            if pixels.size == 0:
                raise InputError(f"is empty: its shape is {pixels.shape}")
            if bits is None and pixels.ndim > 2:
                pixels = pixels.squeeze()
            # With no colour table, three axes in a .npy are a volume.
            if pixels.ndim == 3 and (bits or (self.colours and pixels.shape[2] in (3, 4))):
                if pixels.shape[2] > 2:
                    return Mask(_as_colours(pixels))
                pixels = pixels[..., 0]  # grey, with alpha
            labels = whole_labels(pixels, "without --class-axis, a mask")
            return Mask(label_buffer(labels), palette, bits)

    def _values(self, stored: Array, mask: Mask, path: str) -> Array:
        """Turn stored numbers into plain labels or colours, as the kind of file requires."""
        if mask.pixels.dtype.kind == "V":
            # A grey that was saved as RGB is still a label, unless it is a class's colour.
            colour = stored + COLOUR
            is_colour = (stored % GREY > 0) | (self.protocol.truth.look_up(colour) != STRAY)
            return colour if self.colours else np.where(is_colour, colour, stored // GREY)
        if self.colours is None:
            return stored
        is_grey = mask.bits and mask.bits <= 8 and not any(c % GREY for c in self.colours.classes)
        if mask.palette is None and not is_grey:
            return stored
        with blaming(path):
            return np.asarray(COLOUR + colours_of(stored, mask))


def check_values(files: Files, pairs: Array, protocol: Protocol) -> None:
    """Raise an error that names the file, if either holds a value that `protocol` does not know."""
    with blaming(files.truth):
        protocol.truth.check(pairs[:, 1], "the truth")
    with blaming(files.pred):
        protocol.pred.check(pairs[:, 0], "the prediction")


def _as_colours(pixels: Array) -> Array:
    if pixels.dtype != np.uint8:
        raise InputError(f"has {pixels.dtype.name} colours, but a colour mask's are uint8")
    return as_buffer(pixels).view(f"V{pixels.shape[2]}")[..., 0]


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
