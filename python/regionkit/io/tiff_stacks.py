"""The spacing of a TIFF, as ImageJ and OME state it, and writing a stack that keeps it."""

import io
from typing import Any

from regionkit._base.arrays import Array
from regionkit.io.files import PathLike
from regionkit.io.geometry import Geometry, is_spacing, millimetres
from regionkit.io.mask_type import Mask

SUFFIXES = (".tif", ".tiff")


def tiff_geometry(page: Any, mask: Mask) -> Geometry:
    """Return the geometry of a file's decoded image. Dots per inch are only for print."""
    shape = mask.bands_last().shape[: None if mask.band_axis is None else -1]
    shape = tuple(length for at, length in enumerate(shape) if length > 1 or at >= len(shape) - 2)
    geometry = Geometry("TIFF", shape)
    try:
        stated = _ome_sizes(page) if page.is_ome else _imagej_sizes(page) if page.is_imagej else []
        sizes = [(float(size), str(unit)) for size, unit in stated[-len(shape) :]]
    except (ArithmeticError, LookupError, SyntaxError, TypeError, ValueError):
        return geometry._replace(doubt="states its spacing in a way that cannot be read")
    if len(sizes) != len(shape) or not is_spacing([size for size, _ in sizes]):
        return geometry
    if unknown := [unit for _, unit in sizes if millimetres(unit) is None]:
        return geometry._replace(doubt=f"has its spacing in an unknown unit, {unknown[0]}")
    return geometry._replace(spacing=tuple(size * (millimetres(unit) or 1) for size, unit in sizes))


def encode_tiff(values: Array, geometry: Geometry, path: PathLike) -> bytes:
    """Return a compressed stack: an OME-TIFF, if there is a spacing to state."""
    import tifffile

    axes = "ZYX"[-values.ndim :]
    metadata: dict[str, Any] = {"axes": axes}
    if geometry.spacing:
        # tifffile would make up a UUID, so equal volumes would give different files.
        metadata["UUID"] = "urn:uuid:00000000-0000-0000-0000-000000000000"
        for axis, size in zip(axes, geometry.spacing, strict=True):
            metadata |= {f"PhysicalSize{axis}": size, f"PhysicalSize{axis}Unit": "mm"}
    file = io.BytesIO()
    tifffile.imwrite(
        file,
        values,
        photometric="minisblack",
        compression="zlib",
        metadata=metadata,
        ome=bool(geometry.spacing),
        maxworkers=1,
    )
    return file.getvalue()


def _ome_sizes(page: Any) -> list[tuple[Any, Any]]:
    import tifffile

    image = tifffile.xml2dict(page.description)["OME"]["Image"]
    pixels = (image[0] if isinstance(image, list) else image)["Pixels"]
    names = [f"PhysicalSize{axis}" for axis in "ZYX"]
    return [(pixels.get(name, 0), pixels.get(f"{name}Unit", "um")) for name in names]


def _imagej_sizes(page: Any) -> list[tuple[Any, Any]]:
    stated = page.parent.imagej_metadata or {}
    if "unit" not in stated and "spacing" not in stated:
        return []
    unit = stated.get("unit", "")
    (dots_y, per_y), (dots_x, per_x) = (page.tags.valueof(f"{a}Resolution", (1, 1)) for a in "YX")
    return [
        (stated.get("spacing", 1), stated.get("zunit", unit)),  # ImageJ leaves out a depth of 1
        (per_y / dots_y, stated.get("yunit", unit)),
        (per_x / dots_x, unit),
    ]
