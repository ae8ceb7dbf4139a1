"""PNG masks: libdeflate inflates and checks them, and a mask-aware kernel rebuilds the rows."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import deflate
import numpy as np

from regionkit import _core
from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.exif import exif_orientation
from regionkit.io.limits import MAX_PIXELS, check_pixels
from regionkit.io.mask_type import Mask

SIGNATURE = b"\x89PNG\r\n\x1a\n"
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
# libdeflate slows down near the end of its input, where a few bytes of a mask hold many rows.
_PADDING = bytes(64)


# Height, width, channels and bits.
_Layout: TypeAlias = tuple[int, int, int, int]


class Png(NamedTuple):
    """A file whose chunks have been checked, and whose pixels are still compressed."""

    layout: _Layout
    has_palette: bool
    is_interlaced: bool
    is_animation: bool
    stream: bytes
    entries: bytes
    alphas: bytes
    exif: bytes

    def scanlines(self) -> Array:
        """Inflate the rows of a file that is not interlaced."""
        return _inflate(self.stream, _scanline_bytes(self.layout))

    def mask(self, pixels: Array) -> Mask:
        """Return `pixels` with all that the file says about them."""
        _, _, channels, bits = self.layout
        return Mask(
            pixels,
            _read_palette(self.entries, self.alphas) if self.has_palette else None,
            bits,
            None if channels == 1 else -1,
            channels in (2, 4),
            exif_orientation(self.exif) if self.exif else 1,
        )


def split_png(data: bytes) -> Png:
    """Check a file's bytes, short of inflating them. Any damage is a `ValueError`."""
    png = Png._make(_core.png.split_chunks(data, deflate.crc32))
    check_pixels(png.layout[1], png.layout[0])
    if png.is_animation:
        raise InputError("is an animation, but a mask is one image")
    return png


def decode_png(data: bytes) -> Mask:
    """Decode a file's bytes. Any damage is a `ValueError`."""
    png = split_png(data)
    if png.is_interlaced:
        pixels = _read_interlaced(png.stream, png.layout)
    else:
        pixels = _read_rows(png.scanlines(), png.layout)
    return png.mask(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def read_plain_pngs(paths: Sequence[str]) -> list[_core.png.PlainPng]:
    """Read files of one size and one channel, with little Python. If any is not so, return none."""
    try:
        return _core.png.read_plain(paths, MAX_PIXELS, deflate.crc32, deflate.zlib_decompress)
    except deflate.DeflateError:
        return []


def plain_mask(file: _core.png.PlainPng) -> Mask:
    """Decode a file from `read_plain_pngs`, which uses it up."""
    return Png._make(file.chunks()).mask(file.take_pixels())


def without_pixels(file: _core.png.PlainPng) -> Mask:
    """Return a mask that has only the palette and depth of a file from `read_plain_pngs`."""
    return Png._make(file.chunks()).mask(np.empty((0, 0), np.uint8))


def _scanline_bytes(layout: _Layout) -> int:
    height, width, channels, bits = layout
    return height * (1 + (width * channels * bits + 7) // 8)


def _inflate(stream: bytes, size: int) -> Array:
    if size <= _DEFLATE_BEST_RATIO * len(stream):  # allocate only what the stream could fill
        try:
            scanlines = deflate.zlib_decompress(stream + _PADDING, size)
        except deflate.DeflateError:
            scanlines = _inflate_start(stream, size)
        if len(scanlines) == size:
            return np.frombuffer(scanlines, np.uint8)
    raise InputError("is damaged: it holds fewer pixels than its header declares")


def _inflate_start(stream: bytes, size: int) -> bytearray:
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
    _core.png.read_scanlines(scanlines, layout, samples)
    return samples.view(np.uint16 if bits == 16 else np.uint8).reshape(height, width, channels)


def _read_interlaced(stream: bytes, layout: _Layout) -> Array:
    height, width, channels, bits = layout
    passes = {
        (y, dy, x, dx): (len(range(y, height, dy)), len(range(x, width, dx)), channels, bits)
        for y, dy, x, dx in _ADAM7
        if y < height and x < width
    }
    scanlines = _inflate(stream, sum(map(_scanline_bytes, passes.values())))
    pixels = np.empty(layout[:3], np.uint16 if bits == 16 else np.uint8)
    for (y, dy, x, dx), part in passes.items():
        pixels[y::dy, x::dx] = _read_rows(scanlines, part)
        scanlines = scanlines[_scanline_bytes(part) :]
    return pixels


def _read_palette(entries: bytes, alphas: bytes) -> Array:
    if not 0 < len(entries) <= 3 * 256 or len(entries) % 3:
        raise InputError("is damaged: it has no valid palette")
    colours = np.frombuffer(entries, np.uint8).reshape(-1, 3)
    if not alphas:
        return colours
    alpha = np.frombuffer(alphas.ljust(len(colours), b"\xff"), np.uint8, len(colours))
    return np.column_stack([colours, alpha])
