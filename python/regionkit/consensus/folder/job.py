"""The work on one image: read, merge, write."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regionkit._base.alpha import AlphaRule
from regionkit._base.arrays import Array
from regionkit.consensus.folder.layout import Image
from regionkit.consensus.folder.reading import read_masks
from regionkit.consensus.folder.styles import PaletteRule, as_labels, colour_label
from regionkit.consensus.masks.merging import Method, merge
from regionkit.consensus.masks.stack import stacked
from regionkit.consensus.masks.void import WHITE, IgnoreIndex, Signs
from regionkit.io import nrrd
from regionkit.io.files import FileError, blaming
from regionkit.io.mask_type import Mask
from regionkit.io.mask_writing import is_bilevel, write_mask
from regionkit.io.masks import VOLUME_SUFFIXES
from regionkit.io.segments import Segments, renumbered, with_segments


class Part(NamedTuple):
    """What one image adds to the result."""

    scores: Array  # IoU, sensitivity and specificity of each person
    disputed: float
    tied: int
    signs: list[int]  # of each person, on what 255 means
    void: int | None


@dataclass(frozen=True)
class Job:
    """The options of a run, and its folders of drafts."""

    out: Path
    maps: Path | None
    segments: Segments  # of the merged masks; none if names do not count
    method: Method
    ignore_index: IgnoreIndex
    ignore_color: tuple[int, ...] | None
    threshold: float | None
    palette: PaletteRule
    alpha: AlphaRule
    ignore_geometry: bool

    def __call__(self, image: Image) -> Part:
        """Write the drafts of an image."""
        masks = read_masks(image.paths, self.alpha, self.threshold, self.ignore_geometry)
        masks = [self._with_common_numbers(mask) for mask in masks]
        white = 1 if self.ignore_index == WHITE else WHITE  # one bit has no room for void
        labels, style = as_labels(masks, image.paths, self.palette, bool(self.ignore_color), white)
        void = None if self.ignore_index == "auto" else self.ignore_index
        if void is not None and style.are_colours:
            raise FileError(
                f"{image.paths[0]}: is merged by its colours, so give its void with "
                "--ignore-color (ignore_color), and not with --ignore-index"
            )
        if self.ignore_color:
            void = colour_label(self.ignore_color, style.like.has_alpha)
        with blaming(f"the masks of {image.name}"):
            stack = stacked(labels)
        merged = merge(stack, image.people, self.method, void)
        signs = [0] * len(masks) if style.are_colours else merged.signs()
        # Only the whole run can settle 255. It merges an image again if this reading was wrong.
        seems_void = any(sign & Signs.BOTH for sign in signs) and not any(map(is_bilevel, masks))
        if self.ignore_index == "auto" and seems_void:
            merged = merge(stack, image.people, self.method, WHITE)

        result = merged.result
        stored = style.stored(result.mask)
        if self.threshold is not None and not image.file.lower().endswith(
            (".npy", *VOLUME_SUFFIXES)
        ):
            stored = stored._replace(pixels=stored.pixels * np.uint8(WHITE))
        write_mask(self.out / image.file, stored)
        if self.segments and image.file.lower().endswith(nrrd.SUFFIXES):
            present = {k: s for k, s in self.segments.items() if k in merged.labels}
            with blaming(draft := self.out / image.file):
                draft.write_bytes(with_segments(draft.read_bytes(), present))
        if self.maps:
            levels = np.linspace(0, WHITE, len(masks) + 1)
            shares = np.ceil(levels).astype(np.uint8)[result.disagreement]
            write_mask(self.maps / image.file, Mask(shares, geometry=stored.geometry))
        return Part(
            np.array([result.iou, result.sensitivity, result.specificity]),
            np.count_nonzero(result.disagreement) / result.mask.size,
            result.tied,
            signs,
            result.ignore_index,
        )

    def _with_common_numbers(self, mask: Mask) -> Mask:
        if not (self.segments and mask.geometry and mask.geometry.segments):
            return mask
        common = {segment.key: label for label, segment in self.segments.items()}
        new = {label: common.get(s.key, label) for label, s in mask.geometry.segments.items()}
        return mask._replace(pixels=renumbered(mask.pixels, new))
