"""PNG masks: libdeflate inflates and checks them, and a mask-aware kernel rebuilds the rows."""

import struct
import zlib
from collections import defaultdict
from typing import NamedTuple

import deflate
import numpy as np

from regionkit import _core
from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.exif import exif_orientation
from regionkit.io.limits import check_pixels
from regionkit.io.mask_type import Mask

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE = 3
# For each colour type: its channels, and the bit depths that it allows.
_COLOUR_TYPES = {
    0: (1, (1, 2, 4, 8, 16)),
    2: (3, (8, 16)),
    _PALETTE: (1, (1, 2, 4, 8)),
    4: (2, (8, 16)),
    6: (4, (8, 16)),
}
# For each pass of an interlaced file: first row, row step, first column, column step.
_ADAM7 = (
    (0, 8, 0, 8),
    (0, 8, 4, 8),
    (4, 8, 0, 4),
    (0, 4, 2, 4),
    (2, 4, 0, 2),
    (0, 2, 1, 2),
    (1, 2, 0, 1),
)
_DEFLATE_BEST_RATIO = 1032


class _Layout(NamedTuple):
    height: int
    width: int
    channels: int
    bits: int

    def scanline_bytes(self) -> int:
        return self.height * (1 + (self.width * self.channels * self.bits + 7) // 8)


def decode_png(data: bytes) -> Mask:
    """Decode a file's bytes, which start with `SIGNATURE`. Any damage is a `ValueError`."""
    chunks = _split_chunks(memoryview(data))
    if len(chunks[b"IHDR"]) != 13:
        raise InputError("is damaged: it has no valid header")
    width, height, bits, colour_type, methods, interlace = struct.unpack(">IIBBHB", chunks[b"IHDR"])
    channels, depths = _COLOUR_TYPES.get(colour_type, (0, ()))
    if bits not in depths or methods or interlace > 1 or not width or not height:
        raise InputError("is damaged: it has no valid header")
    check_pixels(width, height)
    if b"acTL" in chunks and int.from_bytes(chunks[b"acTL"][:4]) > 1:
        raise InputError("is an animation, but a mask is one image")

    layout = _Layout(height, width, channels, bits)
    if interlace:
        pixels = _read_interlaced(chunks[b"IDAT"], layout)
    else:
        pixels = _read_rows(_inflate(chunks[b"IDAT"], layout.scanline_bytes()), layout)
    return Mask(
        pixels[..., 0] if channels == 1 else pixels,
        _read_palette(chunks[b"PLTE"], chunks[b"tRNS"]) if colour_type == _PALETTE else None,
        bits,
        None if channels == 1 else -1,
        channels in (2, 4),
        exif_orientation(bytes(chunks[b"eXIf"])) if b"eXIf" in chunks else 1,
    )


def _split_chunks(data: memoryview) -> dict[bytes, bytearray]:
    """Check every chunk up to the last, and join the contents of those of one kind."""
    chunks: dict[bytes, bytearray] = defaultdict(bytearray)
    start = len(SIGNATURE)
    while b"IEND" not in chunks:
        end = start + 8 + int.from_bytes(data[start : start + 4])
        if end + 4 > len(data):
            raise InputError("is cut short")
        if deflate.crc32(data[start + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise InputError("is damaged: a checksum is wrong")
        chunks[bytes(data[start + 4 : start + 8])] += data[start + 8 : end]
        start = end + 4
    return chunks


def _inflate(stream: bytearray, size: int) -> Array:
    if size <= _DEFLATE_BEST_RATIO * len(stream):  # allocate only what the stream could fill
        try:
            scanlines = deflate.zlib_decompress(stream, size)
        except deflate.DeflateError:
            scanlines = _inflate_start(stream, size)
        if len(scanlines) == size:
            return np.frombuffer(scanlines, np.uint8)
    raise InputError("is damaged: it holds fewer pixels than its header declares")


def _inflate_start(stream: bytearray, size: int) -> bytearray:
    """Some writers add rows past the image's end, which libpng passes over and libdeflate won't."""
    try:
        # One byte more makes a stream with no surplus reach its checksum.
        return bytearray(zlib.decompressobj().decompress(stream, size + 1)[:size])
    except zlib.error as error:
        raise InputError("is damaged: its pixels cannot be inflated") from error


def _read_rows(scanlines: Array, layout: _Layout) -> Array:
    height, width, channels, bits = layout
    size = height * width * channels * (2 if bits == 16 else 1)
    samples = scanlines[:size] if bits >= 8 else np.empty(size, np.uint8)
    _core.png.read_scanlines(scanlines, height, width, channels, bits, samples)
    return samples.view(np.uint16 if bits == 16 else np.uint8).reshape(height, width, channels)


def _read_interlaced(stream: bytearray, layout: _Layout) -> Array:
    passes = {
        (y, dy, x, dx): layout._replace(
            height=len(range(y, layout.height, dy)), width=len(range(x, layout.width, dx))
        )
        for y, dy, x, dx in _ADAM7
        if y < layout.height and x < layout.width
    }
    scanlines = _inflate(stream, sum(part.scanline_bytes() for part in passes.values()))
    pixels = np.empty(layout[:3], np.uint16 if layout.bits == 16 else np.uint8)
    for (y, dy, x, dx), part in passes.items():
        pixels[y::dy, x::dx] = _read_rows(scanlines, part)
        scanlines = scanlines[part.scanline_bytes() :]
    return pixels


def _read_palette(entries: bytearray, alphas: bytearray) -> Array:
    if not 0 < len(entries) <= 3 * 256 or len(entries) % 3:
        raise InputError("is damaged: it has no valid palette")
    colours = np.frombuffer(entries, np.uint8).reshape(-1, 3)
    if not alphas:
        return colours
    alpha = np.frombuffer(alphas.ljust(len(colours), b"\xff"), np.uint8, len(colours))
    return np.column_stack([colours, alpha])
