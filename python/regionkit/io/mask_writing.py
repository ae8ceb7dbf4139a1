"""Writing a mask so that `read_mask` gives its stored values back."""

import io
import struct

import deflate
import numpy as np
from PIL import Image

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io import png, tiff_stacks
from regionkit.io.files import FileError, PathLike, blaming, by_suffix, writing
from regionkit.io.geometry import Geometry
from regionkit.io.mask_type import Mask
from regionkit.io.masks import VOLUME_SUFFIXES
from regionkit.io.volumes import Volume, write_volume

_PNG_PALETTE = 3
_PNG_TYPE_BY_BANDS = {1: 0, 2: 4, 3: 2, 4: 6}
_PNG_FILTER_UP = 2


def write_mask(path: PathLike, mask: Mask) -> None:
    """Write a mask, with any bands last, in the format that the ending of `path` names."""
    name = str(path).lower()
    is_plain = mask.palette is None and mask.band_axis is None
    is_stack = is_plain and not is_bilevel(mask) and name.endswith(tiff_stacks.SUFFIXES)
    if name.endswith(VOLUME_SUFFIXES) and mask.band_axis is not None:
        raise FileError(f"{path}: cannot hold colours")
    if name.endswith(VOLUME_SUFFIXES) or is_stack:
        geometry = mask.geometry or Geometry("TIFF", mask.pixels.shape)
        write_volume(path, mask.pixels, Volume(mask.pixels, geometry, str(path)))
        return
    encoders = {".png": _png, ".bmp": _bmp, ".gif": _gif, ".npy": _npy}
    encode = by_suffix(path, encoders | dict.fromkeys(tiff_stacks.SUFFIXES, _tiff))
    with blaming(path), writing(path) as file:
        file.write(encode(mask))


def is_bilevel(mask: Mask) -> bool:
    """Tell whether a mask has one bit a pixel, for black and white."""
    return mask.bits == 1 and mask.palette is None


def _png(mask: Mask) -> bytes:
    """Pillow writes neither greys of 2 and 4 bits nor colours of 16, and is many times slower."""
    bits = _depth(mask, most=16)
    height, width = mask.pixels.shape[:2]
    rows = _packed(mask.pixels.reshape(height, -1), bits)
    scanlines = np.full((height, 1 + rows.shape[1]), _PNG_FILTER_UP, np.uint8)
    scanlines[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=scanlines[1:, 1:])
    chunks = {}
    if mask.palette is None:
        kind = _PNG_TYPE_BY_BANDS[mask.pixels.size // (height * width)]
    else:
        kind = _PNG_PALETTE
        palette = mask.palette[: 2**bits]
        chunks[b"PLTE"] = palette[:, :3].tobytes().ljust(3 * (int(mask.pixels.max()) + 1), b"\0")
        if palette.shape[1] == 4:
            chunks[b"tRNS"] = palette[:, 3].tobytes()
    header = struct.pack(">IIBB3x", width, height, bits, kind)
    stream = bytes(deflate.zlib_compress(scanlines.tobytes(), 3))
    return png.SIGNATURE + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", deflate.crc32(name + data))
        for name, data in {b"IHDR": header, **chunks, b"IDAT": stream, b"IEND": b""}.items()
    )


def _depth(mask: Mask, most: int) -> int:
    """Return the mask's own depth, or the next one that holds its values."""
    if mask.bits == 8 and mask.pixels.dtype == np.uint8:
        return 8
    needed = max(int(mask.pixels.max()).bit_length(), min(mask.bits or 8, most))
    if mask.pixels.min() < 0 or needed > (most if mask.palette is None else 8):
        raise InputError("cannot hold the labels that other people's files have")
    return 1 << (needed - 1).bit_length()


def _packed(rows: Array, bits: int) -> Array:
    if bits >= 8:
        return np.ascontiguousarray(rows, f">u{bits // 8}").view(np.uint8)
    digits = rows.astype(np.uint8)[..., None] >> np.arange(bits, dtype=np.uint8)[::-1] & 1
    return np.packbits(digits.reshape(len(rows), -1), axis=1)


def _bmp(mask: Mask) -> bytes:
    return _by_pillow(mask, format="BMP")


def _gif(mask: Mask) -> bytes:
    if mask.band_axis is not None:
        colours = mask.pixels.reshape(-1, mask.pixels.shape[-1])
        palette, indices = np.unique(colours, axis=0, return_inverse=True)
        mask = Mask(indices.reshape(mask.pixels.shape[:2]), palette)
    if mask.palette is None:
        return _by_pillow(mask._replace(bits=8, pixels=_levels(mask)), format="GIF")
    clear = np.flatnonzero(mask.palette[:, 3:] == 0)[:1].tolist()
    options = {"transparency": clear[0]} if clear else {}
    return _by_pillow(mask, format="GIF", optimize=False, **options)  # or it renumbers the palette


def _levels(mask: Mask) -> Array:
    return mask.pixels * np.uint8(255) if mask.bits == 1 else mask.pixels


def _by_pillow(mask: Mask, format: str, **options: object) -> bytes:
    has_one_bit = _depth(mask, most=8) == 1 and mask.palette is None
    image = Image.fromarray(np.ascontiguousarray(mask.pixels, bool if has_one_bit else np.uint8))
    if mask.palette is not None:
        image.putpalette(mask.palette[:, :3].tobytes())
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def _npy(mask: Mask) -> bytes:
    file = io.BytesIO()
    np.save(file, mask.pixels)
    return file.getvalue()


def _tiff(mask: Mask) -> bytes:
    """Encode a mask that has a palette, bands or one bit."""
    import tifffile

    colours = None
    if mask.palette is not None:
        colours = np.zeros((3, 256**mask.pixels.itemsize), np.uint16)
        colours[:, : len(mask.palette)] = mask.palette[:, :3].T * np.uint16(257)
    file = io.BytesIO()
    tifffile.imwrite(
        file,
        mask.pixels != 0 if is_bilevel(mask) else mask.pixels,
        photometric="rgb" if mask.band_axis else "minisblack" if colours is None else "palette",
        colormap=colours,
        compression="zlib",
        maxworkers=1,
    )
    return file.getvalue()
