"""Where a volume's voxels lie in space, as its file states it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.segments import Segments

VolumeFormat: TypeAlias = Literal["NIfTI", "NRRD", "TIFF"]

# How far two statements of one spacing may differ, as a share of it.
SPACING_TOLERANCE = 1e-3
_MILLIMETRES = {
    **dict.fromkeys(["m", "meter", "metre"], 1e3),
    **dict.fromkeys(["in", "inch"], 25.4),
    **dict.fromkeys(["cm", "centimeter", "centimetre"], 10.0),
    **dict.fromkeys(["mm", "millimeter", "millimetre", "", "unknown", "pixel"], 1.0),
    **dict.fromkeys(
        ["um", "µm", "\u03bcm", "\\u00b5m", "micron", "micrometer", "micrometre"], 1e-3
    ),
    **dict.fromkeys(["nm", "nanometer", "nanometre"], 1e-6),
    **dict.fromkeys(["å", "\\u00c5", "angstrom"], 1e-7),
}


class Geometry(NamedTuple):
    """A file's grid. Its axes are the first of the array's; any others hold channels."""

    format: VolumeFormat
    shape: tuple[int, ...]
    spacing: tuple[float, ...] | None = None  # in millimetres, if the file states it
    # From (i, j, k, 1) to millimetres right, anterior and superior. A picture's k is 0.
    affine: Array | None = None
    doubt: str = ""  # why the spacing that the file states cannot be used
    header: Any = None  # as the format's library gives it
    segments: Segments | None = None  # the names of the labels, from 3D Slicer


def stated_spacing(geometry: Geometry | None) -> tuple[float, ...] | None:
    """Return a file's spacing, or None if it has none. One that is in doubt is an error."""
    if geometry and geometry.doubt:
        raise InputError(f"{geometry.doubt}: give --spacing (spacing)")
    return geometry.spacing if geometry else None


def millimetres(unit: str) -> float | None:
    """Return a unit's length, or None if it is not known. No unit is taken to be millimetres."""
    unit = unit.strip().lower()
    return _MILLIMETRES.get(unit, _MILLIMETRES.get(unit.removesuffix("s")))


def is_spacing(sizes: Sequence[float] | Array) -> bool:
    """Tell whether each size is positive and finite."""
    return all(0 < size < np.inf for size in sizes)


def spelt(sizes: Sequence[float] | Array) -> str:
    """Spell a shape or a spacing for a message."""
    return " x ".join(f"{size:g}" for size in sizes)


def without_spare_axes(values: Array, geometry: Geometry) -> tuple[Array, Geometry]:
    """Drop the axes of length 1, so that one slice is a picture, and any geometry that is void."""
    shape, spacing, affine = geometry.shape, geometry.spacing, geometry.affine
    axes = list(range(len(shape)))
    if len(shape) == 3 and 1 in shape:
        axes.remove(2 - shape[::-1].index(1))
    channels = [length for length in values.shape[len(shape) :] if length > 1]
    if spacing is not None:
        spacing = tuple(float(spacing[axis]) for axis in axes)
    if affine is not None:
        affine = affine[:, [*axes, *(axis for axis in range(3) if axis not in axes), 3]]
        if len(axes) == 2:  # writers put anything here, even zeros
            affine[:3, 2] = np.cross(affine[:3, 0], affine[:3, 1])
    kept = geometry._replace(
        shape=tuple(shape[axis] for axis in axes),
        spacing=spacing if spacing and is_spacing(spacing) else None,
        affine=affine if _is_invertible(affine) else None,
    )
    return values.reshape((*kept.shape, *channels)), kept


def _is_invertible(affine: Array | None) -> bool:
    return affine is not None and bool(np.isfinite(affine).all() and np.linalg.det(affine) != 0)
