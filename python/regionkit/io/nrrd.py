"""NRRD with its voxels in the same file, through pynrrd."""

import bz2
import io
import math
import re
from typing import Any, BinaryIO

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.lazy import needs_extra
from regionkit.io.files import PathLike, decoding
from regionkit.io.geometry import Geometry, millimetres, without_spare_axes
from regionkit.io.limits import check_voxels
from regionkit.io.segments import read_segments
from regionkit.io.voxels import as_voxels, gunzip, meant_values, read_start

SUFFIXES = (".nrrd",)
SIGNATURE = b"NRRD"
_GRID_FIELDS = (
    *("space", "space dimension", "space directions", "space origin", "space units"),
    *("spacings", "units", "kinds", "centerings", "thicknesses", "axis mins", "axis maxs"),
)
# What turns each space into right, anterior, superior. As in ITK, any other is taken for LPS.
_SIGNS = {
    **dict.fromkeys(["right-anterior-superior", "ras"], (1, 1, 1)),
    **dict.fromkeys(["left-anterior-superior", "las"], (-1, 1, 1)),
}
_LPS = (-1, -1, 1)


def read_nrrd(path: PathLike) -> tuple[Array, Geometry]:
    """Return the values, with the file's first axis first and any channels last."""
    with needs_extra("volumes", "reading NRRD"):
        import nrrd
    segments = read_segments(path)
    with decoding(), open(path, "rb") as file:
        header = nrrd.read_header(file)
        if "data file" in header or "datafile" in header:
            raise InputError("keeps its voxels in another file: save it as one .nrrd file")
        values = meant_values(_voxels(header, file))
        axes = _spatial_axes(header)
        geometry = _geometry(header, axes)._replace(segments=segments)
        return without_spare_axes(np.moveaxis(values, axes, range(len(axes))), geometry)


def encode_nrrd(values: Array, geometry: Geometry, path: PathLike) -> bytes:
    """Return a compressed file with the grid of `geometry`."""
    import nrrd

    header = {key: value for key, value in geometry.header.items() if key in _GRID_FIELDS}
    file = io.BytesIO()
    nrrd.write(file, values.reshape(geometry.header["sizes"]), header, compression_level=6)
    # The comments have the time, so equal volumes would give different files.
    return re.sub(rb"(?:#.*\n)+", b"", file.getvalue(), count=1)


def _voxels(header: dict[str, Any], file: BinaryIO) -> Array:
    """pynrrd would inflate a stream of any size, so compressed voxels are read here."""
    import nrrd

    shape, encoding = header["sizes"].tolist(), header["encoding"].lower()
    # pynrrd tells the type only by reading.
    one_voxel = {"dimension": 1, "sizes": np.array([1]), "encoding": "raw", "endian": "little"}
    one_voxel |= {key: header[key] for key in ("type", "endian") if key in header}
    dtype = nrrd.read_data(one_voxel, io.BytesIO(bytes(8))).dtype
    check_voxels(shape, dtype.itemsize)
    if encoding not in ("gzip", "gz", "bzip2", "bz2"):
        values: Array = nrrd.read_data(header, file)
        return values.astype(values.dtype.newbyteorder("="), copy=False)
    if any(header.get(key) for key in ("line skip", "lineskip", "byte skip", "byteskip")):
        raise InputError("skips part of its compressed data, which is not supported")
    if dtype.itemsize > 1 and "endian" not in header:
        raise InputError("is damaged: it does not state its byte order")
    size = math.prod(shape) * dtype.itemsize
    data = gunzip(file.read(), size) if encoding[0] == "g" else read_start(bz2.BZ2File(file), size)
    return as_voxels(data, dtype, shape)


def _spatial_axes(header: dict[str, Any]) -> list[int]:
    if "space directions" in header:
        is_spatial = [v is not None and not np.isnan(v).all() for v in header["space directions"]]
    else:
        kinds = header.get("kinds", ["domain"] * len(header["sizes"]))
        is_spatial = [kind in ("domain", "space", "???", "none") for kind in kinds]
    if len(axes := np.flatnonzero(is_spatial)[:3].tolist()) < 2:
        raise InputError("has fewer than two axes in space")
    return list(axes)


def _geometry(header: dict[str, Any], axes: list[int]) -> Geometry:
    geometry = Geometry("NRRD", tuple(header["sizes"][axes].tolist()), header=header)
    has_directions = "space directions" in header
    if has_directions:
        names = header.get("space units", [""] * 3)[:3]
    else:
        names = [header["units"][axis] if "units" in header else "" for axis in axes]
    if None in (units := [millimetres(name) for name in names]):
        return geometry._replace(doubt=f"has its spacing in an unknown unit, {' '.join(names)}")
    if not has_directions:
        sizes = header.get("spacings", np.zeros(len(header["sizes"])))[axes]
        return geometry._replace(spacing=tuple(np.abs(sizes) * np.array(units)))

    directions = np.array([header["space directions"][axis][:3] for axis in axes])
    rank = directions.shape[1]
    affine = np.eye(4)
    affine[:3, : len(axes)] = 0
    affine[:rank, : len(axes)] = directions.T
    affine[:rank, 3] = header.get("space origin", np.zeros(3))[:rank]
    signs = _SIGNS.get(header.get("space", "").lower().removesuffix("-time"), _LPS)
    affine[:rank] *= (np.array(signs[:rank]) * np.array(units[:rank]))[:, None]
    spacing = np.linalg.norm(affine[:3, : len(axes)], axis=0)
    return geometry._replace(spacing=tuple(spacing), affine=affine)
