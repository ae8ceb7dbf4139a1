"""Reading one image's files onto one grid."""

from collections.abc import Sequence

import numpy as np

from regionkit._base.alpha import SETTLE_ALPHA, AlphaRule
from regionkit._base.errors import InputError
from regionkit.io.alignment import align
from regionkit.io.files import FileError, blaming
from regionkit.io.mask_type import Mask
from regionkit.io.mask_writing import is_bilevel
from regionkit.io.masks import read_mask
from regionkit.io.volumes import Volume, as_volume, on_grid


def read_masks(
    paths: Sequence[str], alpha: AlphaRule, threshold: float | None, ignore_geometry: bool
) -> list[Mask]:
    """Return the masks with any bands last, and with their axes as in the first."""
    masks = [_read(path, alpha, threshold) for path in paths]
    are_clear = [mask.has_alpha and _is_partly_clear(mask) for mask in masks]
    if not any(are_clear):
        masks = [_without_alpha(mask) for mask in masks]
    elif not all(has_alpha := [mask.has_alpha for mask in masks]):
        raise FileError(
            f"{paths[are_clear.index(True)]} is partly transparent, but "
            f"{paths[has_alpha.index(False)]} has no alpha: {SETTLE_ALPHA}"
        )
    first = _grid(masks[0], paths[0])
    return [_laid_over(first, *one, ignore_geometry) for one in zip(masks, paths, strict=True)]


def _read(path: str, alpha: AlphaRule, threshold: float | None) -> Mask:
    mask = read_mask(path)
    mask = mask._replace(pixels=mask.bands_last(), band_axis=None if mask.band_axis is None else -1)
    with blaming(path):
        if mask.has_alpha and alpha == "mask":
            mask = Mask(mask.pixels[..., -1], bits=mask.bits, geometry=mask.geometry)
        elif alpha == "ignore":
            mask = _without_alpha(mask)
        if threshold is not None:
            mask = _above(mask, threshold)
        if mask.is_lossy:
            raise InputError("is compressed with loss, so it needs --threshold (threshold)")
        if mask.band_axis is None:
            return mask._replace(pixels=as_volume(mask, path).labels)
        if mask.pixels.dtype != np.uint8 or mask.pixels.shape[-1] - mask.has_alpha not in (1, 3):
            return _one_band(mask)
        return mask


def _one_band(mask: Mask) -> Mask:
    mask = mask if mask.has_alpha and _is_partly_clear(mask) else _without_alpha(mask)
    if mask.band_axis is None:
        return mask
    if mask.has_alpha or (mask.pixels != mask.pixels[..., :1]).any():
        raise InputError("has bands that differ, and are not the colours of an 8-bit picture")
    return mask._replace(pixels=mask.pixels[..., 0], band_axis=None)


def _above(mask: Mask, threshold: float) -> Mask:
    """Of colours, the brightest band counts."""
    if mask.has_alpha and _is_partly_clear(mask):
        raise InputError(f"is partly transparent, so --threshold could mean either: {SETTLE_ALPHA}")
    mask = _without_alpha(mask)
    levels = mask.pixels if mask.band_axis is None else mask.pixels.max(axis=-1)
    if mask.palette is not None:
        levels = mask.palette[:, :3].max(axis=1).take(levels, mode="clip")
    if levels.dtype.kind == "f" and np.isnan(levels).any():
        raise InputError("holds NaN")
    return Mask(levels > (0 if is_bilevel(mask) else threshold), geometry=mask.geometry)


def _is_partly_clear(mask: Mask) -> bool:
    opaque = np.iinfo(mask.pixels.dtype).max if mask.pixels.dtype.kind in "iu" else 1
    return bool(mask.pixels[..., -1].min() < opaque)


def _without_alpha(mask: Mask) -> Mask:
    if not mask.has_alpha:
        return mask
    if mask.pixels.shape[-1] == 2:
        return mask._replace(pixels=mask.pixels[..., 0], band_axis=None, has_alpha=False)
    return mask._replace(pixels=mask.pixels[..., :-1], has_alpha=False)


def _grid(mask: Mask, path: str) -> Volume:
    return Volume(mask.pixels[..., 0] if mask.band_axis else mask.pixels, mask.geometry, path)


def _laid_over(first: Volume, mask: Mask, path: str, ignore_geometry: bool) -> Mask:
    labels = on_grid(_grid(mask, path), first, ignore_geometry, first.path)
    if mask.band_axis is None:
        return mask._replace(pixels=labels)
    pixels = align(mask.pixels, mask.geometry, first.geometry, ignore_geometry)
    is_reversed = pixels.shape[:-1] != first.labels.shape
    return mask._replace(pixels=np.moveaxis(pixels.T, 0, -1) if is_reversed else pixels)
