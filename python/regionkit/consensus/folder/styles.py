"""Whether an image's files hold labels or colours, and how the merged mask is to look."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.grey import is_grey
from regionkit.consensus.masks.void import WHITE
from regionkit.io.files import FileError
from regionkit.io.mask_type import Mask
from regionkit.io.mask_writing import is_bilevel

PaletteRule: TypeAlias = Literal["auto", "indices", "colors"]
PALETTE_RULES: tuple[PaletteRule, ...] = ("auto", "indices", "colors")
_SETTLE_PALETTE = "give --palette indices or --palette colors (palette)"
_RGBA = np.dtype(">u4")  # so that colours are ordered by red, then green, then blue


class Style(NamedTuple):
    """How labels are stored. A colour's label is 0xRRGGBBAA, but 0 for the background."""

    like: Mask
    are_colours: bool = False

    def stored(self, labels: Array) -> Mask:
        """Return merged labels in the form of the inputs."""
        like = self.like
        if self.are_colours:
            bands = labels.astype(_RGBA, order="C")[..., None].view(np.uint8)
            labels = bands if like.has_alpha else bands[..., :3]
            return Mask(labels, None, 8, -1, like.has_alpha, geometry=like.geometry)
        if is_bilevel(like):
            labels = (labels != 0).view(np.uint8)
        return like._replace(pixels=labels[..., None].repeat(3, -1) if like.band_axis else labels)


def colour_label(colour: Sequence[int], has_alpha: bool) -> int:
    """Return the label of an opaque colour."""
    return int.from_bytes(bytes([*colour, 255 * has_alpha]), "big")


def as_labels(
    masks: Sequence[Mask],
    paths: Sequence[str],
    palette: PaletteRule,
    wants_colours: bool,
    white: int = WHITE,
) -> tuple[list[Array], Style]:
    """Return each person's labels. `white` is the label for that of a 1-bit file."""
    if wants_colours or palette == "colors" or any(map(_is_coloured, masks)):
        labels = [_colours(mask, path) for mask, path in zip(masks, paths, strict=True)]
        return labels, Style(masks[0], are_colours=True)

    like = max(masks, key=lambda m: (m.bits or 8, 0 if m.palette is None else len(m.palette)))
    if palette == "auto":
        _check_palettes(masks, paths)
    labels = [mask.pixels[..., 0] if mask.band_axis else mask.pixels for mask in masks]
    labels = [
        values * np.uint8(white) if is_bilevel(mask) else values
        for values, mask in zip(labels, masks, strict=True)
    ]
    return labels, Style(like._replace(geometry=masks[0].geometry))


def _is_coloured(mask: Mask) -> bool:
    """Greys are labels that were saved as RGB."""
    return mask.band_axis is not None and (mask.has_alpha or not is_grey(mask.pixels))


def _check_palettes(masks: Sequence[Mask], paths: Sequence[str]) -> None:
    """Image editors keep a mask's colours and number them afresh; other tools do the opposite."""
    palettes = [(m.palette[:, :3], at) for at, m in enumerate(masks) if m.palette is not None]
    if len({colours.tobytes() for colours, _ in palettes}) < 2:
        return
    longest, other = max(palettes, key=lambda pair: len(pair[0]))
    for colours, at in palettes:
        differing = np.flatnonzero((colours != longest[: len(colours)]).any(axis=1))
        if np.isin(masks[at].pixels, differing).any():
            raise FileError(
                f"{paths[at]} has other colours for its indices than {paths[other]}: "
                f"{_SETTLE_PALETTE}"
            )


def _colours(mask: Mask, path: str) -> Array:
    pixels = mask.pixels
    if mask.palette is not None:
        if pixels.max() >= len(mask.palette):
            raise FileError(f"{path}: is damaged: its palette has no entry {pixels.max()}")
        pixels = mask.palette[:, :3].take(pixels, axis=0)
    elif mask.band_axis is None:
        pixels = pixels * np.uint8(WHITE) if is_bilevel(mask) else pixels
        if ((pixels != 0) & (pixels != WHITE)).any():
            raise FileError(f"{path}: holds labels, but this image is merged by its colours")
        pixels = pixels[..., None]
    bands = np.zeros((*pixels.shape[:-1], 4), np.uint8)
    for band in range(3):
        bands[..., band] = pixels[..., band if pixels.shape[-1] >= 3 else 0]
    if mask.has_alpha:
        bands[..., 3] = pixels[..., -1]
    labels = bands.view(_RGBA)[..., 0].astype(np.uint32)
    # What is clear is background, whatever colour lies under it.
    return labels * (pixels[..., -1] > 0) if mask.has_alpha else labels
