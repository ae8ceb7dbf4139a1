"""Volumes of labels with their spacing: reading, aligning and writing NIfTI, NRRD and TIFF."""

import os
from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.errors import InputError
from regionkit.io import nifti, nrrd, tiff_stacks
from regionkit.io.alignment import REVERSE_AXES, align, in_fitting_order
from regionkit.io.files import FileError, PathLike, blaming, writing
from regionkit.io.geometry import Geometry, spelt, stated_spacing
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask
from regionkit.io.segments import numbered_like
from regionkit.io.voxels import meant_values, smallest_type

__all__ = ["Volume", "aligned", "read_volume", "write_volume"]

_WRITERS = {
    "NIfTI": (nifti.SUFFIXES, nifti.encode_nifti),
    "NRRD": (nrrd.SUFFIXES, nrrd.encode_nrrd),
    "TIFF": (tiff_stacks.SUFFIXES, tiff_stacks.encode_tiff),
}


class Volume(NamedTuple):
    """The labels in a file, and where they lie in space.

    Attributes
    ----------
    labels
        Integers or bools. NIfTI and NRRD have their axes as in nibabel and pynrrd, which is
        usually (x, y, z); a TIFF stack has (z, y, x). One slice has two axes.
    geometry
        What the header states, or None for a format that has no geometry.
    path
        The file.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.io.volumes import read_volume
    >>> np.save("a.npy", np.ones((5, 6, 7)))
    >>> volume = read_volume("a.npy")
    >>> volume.labels.dtype.name, volume.spacing
    ('uint8', None)
    """

    labels: Array
    geometry: Geometry | None
    path: str

    @property
    def spacing(self) -> tuple[float, ...] | None:
        """Millimetres along each axis of `labels`, or None if the file does not say."""
        with blaming(self.path):
            return stated_spacing(self.geometry)


def read_volume(path: PathLike) -> Volume:
    """Read a volume or a picture of labels, by its content.

    Parameters
    ----------
    path
        NIfTI or NRRD, which need the `volumes` extra; a TIFF stack; or another mask file.

    Returns
    -------
    Volume
        With `labels` and `spacing`.

    Examples
    --------
    >>> import numpy as np, tifffile
    >>> from regionkit.io.volumes import read_volume
    >>> stated = {"axes": "ZYX", "spacing": 3, "unit": "mm"}
    >>> tifffile.imwrite("a.tif", np.ones((5, 6, 7), "u1"), imagej=True, metadata=stated)
    >>> read_volume("a.tif").spacing
    (3.0, 1.0, 1.0)
    """
    return as_volume(read_mask(path), path)


def as_volume(mask: Mask, path: PathLike) -> Volume:
    """Refuse the mask that was read from `path` unless it has one whole label for each voxel."""
    with blaming(path):
        labels, geometry = mask.pixels, mask.geometry
        if mask.is_lossy:
            raise InputError("is compressed with loss, so its labels are not exact")
        axes = len(geometry.shape) if geometry else 3
        labels = labels.squeeze() if labels.ndim > axes else labels
        if mask.band_axis is not None or not 2 <= labels.ndim <= min(axes, 3) or not labels.size:
            raise InputError(f"has {spelt(labels.shape)} values, and not one label for each voxel")
        if (labels := meant_values(labels)).dtype.kind == "f":
            raise InputError("holds fractions or NaN, but labels are whole numbers")
    return Volume(labels, geometry, os.fspath(path))


def aligned(pred: Volume, truth: Volume, ignore_geometry: bool = False) -> Array:
    """Return a prediction's labels with their axes flipped and ordered as the truth's are.

    Parameters
    ----------
    pred, truth
        Volumes on one grid. Another shape, spacing, place or rotation is a `ValueError`.
    ignore_geometry
        Take the voxels as stored if the headers cannot be matched. If only that gives the truth's
        shape, the order of the axes is reversed, as between a TIFF stack and NIfTI.

    Returns
    -------
    ndarray
        A view of `pred.labels`, or a copy if 3D Slicer's segments had to get the truth's numbers.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.io.volumes import aligned, read_volume
    >>> np.save("a.npy", np.ones((5, 6, 7), "u1"))
    >>> aligned(read_volume("a.npy"), read_volume("a.npy")).shape
    (5, 6, 7)
    """
    labels = on_grid(pred, truth, ignore_geometry, "the truth")
    with blaming(pred.path):
        return with_true_numbers(labels, pred.geometry, truth.geometry)


def on_grid(volume: Volume, other: Volume, ignore_geometry: bool, other_name: str) -> Array:
    """Return a view of a volume's labels with the other's axes and shape, or refuse it."""
    with blaming(volume.path):
        labels = align(volume.labels, volume.geometry, other.geometry, ignore_geometry, other_name)
        labels = in_fitting_order(labels, shape := other.labels.shape, ignore_geometry)
        if labels.shape != shape:
            raise InputError(
                f"has {spelt(labels.shape)} voxels, but {other_name} has {spelt(shape)}"
                + f". {REVERSE_AXES}" * (labels.T.shape == shape)
            )
        return labels


def with_true_numbers(labels: Array, pred: Geometry | None, truth: Geometry | None) -> Array:
    """Where both files name their segments, give a prediction's the numbers of the truth's."""
    if pred and pred.segments and truth and truth.segments:
        return numbered_like(labels, pred.segments, truth.segments)
    return labels


def write_volume(path: PathLike, values: ArrayLike, like: Volume) -> None:
    """Write an array in the format and the geometry of a volume that was read.

    Parameters
    ----------
    path
        With an ending of that format. A file that is there is replaced once the new one is whole.
    values
        Labels or probabilities, with the shape of `like.labels`.
    like
        From a NIfTI, NRRD or TIFF file.

    Examples
    --------
    >>> import numpy as np, tifffile
    >>> from regionkit.io.volumes import read_volume, write_volume
    >>> tifffile.imwrite("a.tif", np.full((5, 6, 7), 2, "u1"))
    >>> volume = read_volume("a.tif")
    >>> write_volume("liver.tif", volume.labels == 2, like=volume)
    """
    array = _storable(as_array(values, "values"))
    if like.geometry is None:
        raise FileError(f"{like.path}: is no NIfTI, NRRD or TIFF file, so it has no geometry")
    suffixes, encode = _WRITERS[like.geometry.format]
    if not os.fspath(path).lower().endswith(suffixes):
        raise FileError(f"{path}: must end in {' or '.join(suffixes)}, like {like.path}")
    if array.shape != like.labels.shape:
        raise InputError(f"values has shape {array.shape}, but the volume has {like.labels.shape}")
    with writing(path) as file:
        file.write(encode(array, like.geometry, path))


def _storable(values: Array) -> Array:
    """Not every format, or every viewer, takes bools, halves or 64-bit integers."""
    if values.dtype.kind == "b":
        return values.astype(np.uint8)
    if values.dtype.kind == "f":
        return values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=False)
    if values.itemsize < 8:
        return values
    return values.astype(smallest_type(int(values.min(initial=0)), int(values.max(initial=0))))
