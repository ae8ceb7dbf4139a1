"""What the values in a mask's file mean: labels, colours, a cut-out, scores or soft levels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regionkit._alpha import SETTLE_ALPHA, AlphaRule, Found, split_alpha
from regionkit._arrays import Array, as_buffer
from regionkit._errors import InputError
from regionkit.datasets.semantic.palettes import GREY, colours_of
from regionkit.datasets.semantic.thresholds import FOREGROUND, holds_labels, thresholded
from regionkit.io.class_tables import ColourTable
from regionkit.io.files import blaming
from regionkit.io.grey_maps import grey_levels
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask
from regionkit.semantic.cells import Side
from regionkit.semantic.encoding import COLOUR, STRAY
from regionkit.semantic.inputs import label_buffer, without_class_axis
from regionkit.semantic.logits import whole_labels
from regionkit.semantic.one_hot import is_one_hot
from regionkit.semantic.protocol import Protocol


class Labels(NamedTuple):
    """A file's labels, as a buffer in which a colour is one item."""

    path: str
    mask: Mask
    ways: tuple[str, ...] = ()  # how it was read, for `Readings`


@dataclass(frozen=True)
class MaskReader:
    """Reads files as the options of a run say."""

    protocol: Protocol
    colours: ColourTable | None = None
    class_axis: int | None = None
    threshold: float | None = None
    alpha: AlphaRule = "auto"

    def read_pair(self, pred_path: str, truth_path: str) -> tuple[Labels, Labels]:
        """Read a prediction and its truth."""
        pred, truth = read_mask(pred_path), read_mask(truth_path)
        if self.class_axis is None:
            return self._labels(pred_path, pred, "pred"), self._labels(truth_path, truth, "truth")
        # The truth's bands are colours, unless they are one-hot.
        is_picture = truth.pixels.ndim == 2 or truth.band_axis is not None or self.colours
        if is_picture and (self.colours or not self._has_one_hot_bands(truth)):
            true_labels = self._labels(truth_path, truth, "truth")
            pixels, _ = self._without_class_axis(pred_path, pred, true_labels.mask)
        else:
            pixels, true_pixels = self._without_class_axis(
                f"{pred_path}, {truth_path}", pred, truth
            )
            true_labels = self._labels(truth_path, Mask(true_pixels), "truth")
        is_reduced = pixels is not pred.pixels
        return self._labels(pred_path, Mask(pixels) if is_reduced else pred, "pred"), true_labels

    def values(self, stored: Array, labels: Labels) -> Array:
        """Turn stored numbers into plain labels or colours, as the kind of file requires."""
        mask = labels.mask
        if "threshold" in labels.ways:
            return stored * FOREGROUND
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
        with blaming(labels.path):
            return np.asarray(COLOUR + colours_of(stored, mask))

    def _has_one_hot_bands(self, mask: Mask) -> bool:
        bands = mask.bands_last()
        is_fitting = mask.band_axis is not None and bands.shape[-1] == self.protocol.num_classes
        return is_fitting and bool(bands.any()) and is_one_hot(bands, -1)

    def _without_class_axis(self, paths: str, pred: Mask, truth: Mask) -> tuple[Array, Array]:
        count, void = self.protocol.num_classes, self.protocol.chosen_void
        with blaming(paths):
            return without_class_axis(pred.pixels, truth.pixels, self.class_axis or 0, count, void)

    def _labels(self, path: str, mask: Mask, side: Side) -> Labels:
        pixels = mask.pixels
        is_usual = pixels.ndim == 2 and pixels.dtype.kind == "u" and not mask.is_lossy
        if is_usual and self.threshold is None and pixels.size:
            return Labels(path, mask._replace(pixels=as_buffer(pixels)))
        with blaming(path):
            if pixels.size == 0:
                raise InputError(f"is empty: its shape is {pixels.shape}")
            if self.threshold is not None:
                return Labels(path, *self._two_classes(mask, side, self.threshold))
            if mask.is_lossy:
                raise InputError(
                    "is a JPEG, whose values are not exact: for two classes give --threshold 0.5 "
                    "(threshold); more classes need a lossless format"
                )
            mask, ways = self._one_band(mask)
            if mask.pixels.dtype.kind != "V":
                advice = "; for logits give --class-axis, for a probability --threshold 0.5"
                labels = whole_labels(mask.pixels, "a mask", advice)
                mask = mask._replace(pixels=label_buffer(labels))
            return Labels(path, mask, ways)

    def _two_classes(
        self, mask: Mask, side: Side, threshold: float
    ) -> tuple[Mask, tuple[str, ...]]:
        """Threshold a file, unless it holds labels already."""
        encoding = self.protocol.encoding_of(side)
        if mask.band_axis is None and not mask.is_lossy:  # a palette's indices come first
            if (labels := holds_labels(_squeezed(mask.pixels), encoding)) is not None:
                return mask._replace(pixels=labels), ("labels",) if labels.any() else ()
            if mask.palette is None:
                return Mask(thresholded(_squeezed(mask.pixels), threshold)), ("threshold",)
        levels, found = grey_levels(mask, self.alpha)
        ways = (found,) if found else ()
        if not mask.is_lossy and (labels := holds_labels(levels, encoding)) is not None:
            is_exact = levels.dtype == np.bool_ or not labels.any()
            return Mask(labels), ways if is_exact else (*ways, "labels")
        return Mask(thresholded(levels, threshold)), (*ways, "threshold")

    def _one_band(self, mask: Mask) -> tuple[Mask, tuple[str, ...]]:
        """Return the mask with no bands, or with each colour as one item."""
        pixels = mask.bands_last()
        if mask.band_axis is None:
            pixels = _squeezed(pixels)
            # With no colour table, three axes are a volume.
            if not (self.colours and pixels.ndim == 3 and pixels.shape[2] in (3, 4)):
                return mask._replace(pixels=pixels), ()
            return Mask(_as_colours(pixels)), ()
        bands = pixels
        ways: tuple[str, ...] = ()
        if mask.has_alpha:
            bands, found = self._split_alpha(pixels)
            if found != "colours" and bands.shape[-1] == 1 and _is_cut_out(bands):
                return Mask(bands[..., 0] > 0), (found,)
            ways = (found,)
        if bands.shape[-1] == 3 and pixels.dtype == np.uint8:
            return Mask(_as_colours(pixels)), ways
        if (bands == bands[..., :1]).all():
            return Mask(bands[..., 0], mask.palette, mask.bits), ways
        if bands.shape[-1] == 3 and pixels.dtype == np.uint16 and not (bands % 257).any():
            return Mask(_as_colours((bands // 257).astype(np.uint8))), ways
        raise InputError(
            f"has {bands.shape[-1]} bands of {pixels.dtype.name} that differ: if they are one-hot "
            f"or scores, give --class-axis {mask.band_axis} (class_axis)"
        )

    def _split_alpha(self, pixels: Array) -> tuple[Array, Found]:
        """With several classes or a colour table, only a flat picture has labels in alpha."""
        if (self.protocol.num_classes == 2 and not self.colours) or self.alpha != "auto":
            return split_alpha(pixels, self.alpha)
        colours, alpha = pixels[..., :-1], as_buffer(pixels[..., -1])
        if alpha.min() == alpha.max() or (colours != colours[(0,) * (pixels.ndim - 1)]).any():
            return colours, "colours"
        if _is_cut_out(alpha):
            raise InputError(f"is one colour, and partly transparent: {SETTLE_ALPHA}")
        return split_alpha(pixels)


def _is_cut_out(alpha: Array) -> bool:
    """Tell whether an alpha band is only clear or opaque, and so holds no other labels."""
    return alpha.dtype.kind == "u" and bool(
        ((alpha == 0) | (alpha == np.iinfo(alpha.dtype).max)).all()
    )


def _squeezed(pixels: Array) -> Array:
    return pixels.squeeze() if pixels.ndim > 2 else pixels


def _as_colours(pixels: Array) -> Array:
    if pixels.dtype != np.uint8:
        raise InputError(f"has {pixels.dtype.name} colours, but a colour mask's are uint8")
    return as_buffer(pixels).view(f"V{pixels.shape[-1]}")[..., 0]
