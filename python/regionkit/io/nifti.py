"""NIfTI-1 and NIfTI-2. nibabel parses the header, and libdeflate inflates the voxels."""

import gzip
import io
import math
from pathlib import Path
from typing import Any

import deflate
import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.lazy import needs_extra
from regionkit.io.files import PathLike, decoding
from regionkit.io.geometry import (
    SPACING_TOLERANCE,
    Geometry,
    is_spacing,
    spelt,
    without_spare_axes,
)
from regionkit.io.limits import check_voxels
from regionkit.io.voxels import GZIP_SIGNATURE, as_voxels, gunzip, meant_values

SUFFIXES = (".nii", ".nii.gz")
_HEADER_1, _HEADER_2 = 348, 540
# A header starts with its own size, in either byte order.
_PLAIN = {
    size.to_bytes(4, "little")[::step]: size for size in (_HEADER_1, _HEADER_2) for step in (1, -1)
}
SIGNATURES = (GZIP_SIGNATURE, *_PLAIN)
_MAX_EXTENSION_BYTES = 10**8
_MILLIMETRES = {1: 1e3, 3: 1e-3}  # by the code of the unit; 2 is millimetres, and 0 unknown


def read_nifti(path: PathLike) -> tuple[Array, Geometry]:
    """Return the values, with the file's first axis first, and their geometry."""
    with needs_extra("volumes", "reading NIfTI"):
        import nibabel
    with decoding(), open(path, "rb") as file:
        stream = file.read() if file.peek().startswith(GZIP_SIGNATURE) else b""
        start = (gzip.GzipFile(fileobj=io.BytesIO(stream)) if stream else file).read(_HEADER_2)
        header = _header(start, {_HEADER_1: nibabel.Nifti1Header, _HEADER_2: nibabel.Nifti2Header})
        shape, dtype = header.get_data_shape(), header.get_data_dtype()
        # Some writers leave the offset at 0.
        offset = max(header.get_data_offset(), header.single_vox_offset)
        if dtype.kind not in "iuf":
            raise InputError("holds colours or complex numbers, and not labels")
        if offset > _MAX_EXTENSION_BYTES:
            raise InputError(f"has a header of more than {_MAX_EXTENSION_BYTES:,} bytes")
        check_voxels(shape, dtype.itemsize)
        size = offset + math.prod(shape) * dtype.itemsize
        data = gunzip(stream, size) if stream else np.fromfile(path, np.uint8)
        slope, intercept = header.get_slope_inter()
        values = meant_values(as_voxels(data, dtype, shape, offset), slope or 1, intercept or 0)
        return without_spare_axes(values, _geometry(header))


def encode_nifti(values: Array, geometry: Geometry, path: PathLike) -> bytes:
    """Return a file with the header of `geometry`, compressed if `path` ends in `.gz`."""
    header = geometry.header.copy()
    header.set_data_dtype(values.dtype)
    header.set_slope_inter(1, 0)
    header.set_data_offset(header.single_vox_offset)
    header["cal_min"] = header["cal_max"] = 0
    voxels = values.astype(header.get_data_dtype(), copy=False).tobytes("F")
    # The four zeros say that no extension follows.
    data: bytes = header.binaryblock + bytes(4) + voxels
    return bytes(deflate.gzip_compress(data)) if Path(path).suffix.lower() == ".gz" else data


def _header(start: bytes, kinds: dict[int, Any]) -> Any:
    if (size := _PLAIN.get(start[:4])) is None:
        raise InputError("is compressed, but is no NIfTI file")
    if len(start) < size:
        raise InputError("is cut short")
    # nibabel's check would mend a spacing of 0 to 1.
    header = kinds[size](start[:size], "<" if start[0] else ">", check=False)
    if header["magic"] != header.single_magic:
        raise InputError("is a header without its voxels, or an Analyze file: save it as .nii.gz")
    return header


def _geometry(header: Any) -> Geometry:
    shape = header.get_data_shape()[:3]
    unit = _MILLIMETRES.get(int(header["xyzt_units"]) % 8, 1.0)
    spacing = unit * np.abs(header["pixdim"][1 : len(shape) + 1].astype(float))
    geometry = Geometry("NIfTI", shape, tuple(spacing), header=header)
    if header["sform_code"] <= 0 and header["qform_code"] <= 0:
        return geometry
    affine = np.diag([unit, unit, unit, 1]) @ (
        header.get_sform() if header["sform_code"] > 0 else _qform(header)
    )
    steps = np.linalg.norm(affine[:3, : len(shape)], axis=0)
    used = np.array(shape) > 1
    if not is_spacing(spacing[used]):
        return geometry._replace(spacing=tuple(steps), affine=affine)
    if is_spacing(steps[used]) and not np.allclose(
        steps[used], spacing[used], SPACING_TOLERANCE, 0
    ):
        doubt = f"states two spacings, {spelt(spacing)} (pixdim) and {spelt(steps)} (sform)"
        return geometry._replace(spacing=None, affine=affine, doubt=doubt)
    return geometry._replace(affine=affine)


def _qform(header: Any) -> Any:
    """The standard reads a handedness of 0 as 1, which nibabel refuses."""
    header = header.copy()
    pixdim = header["pixdim"]
    header["pixdim"] = [-1 if pixdim[0] < 0 else 1, *np.abs(pixdim[1:])]
    return header.get_qform()
