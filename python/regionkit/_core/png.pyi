from collections.abc import Callable, Sequence
from typing import TypeAlias

from regionkit._base.arrays import Array

_Layout: TypeAlias = tuple[int, int, int, int]
_Chunks: TypeAlias = tuple[_Layout, bool, bool, bool, bytes, bytes, bytes, bytes]

class PlainPng:
    @property
    def has_palette(self) -> bool: ...
    def chunks(self) -> _Chunks: ...
    def take_pixels(self) -> Array: ...
    def count_pairs(self, truth: PlainPng, /) -> Array: ...

def split_chunks(file: bytes, crc32: Callable[[bytes], int], /) -> _Chunks: ...
def read_scanlines(scanlines: Array, layout: _Layout, samples: Array, /) -> None: ...
def read_plain(
    paths: Sequence[str],
    max_pixels: int,
    crc32: Callable[[bytes], int],
    inflate: Callable[[bytes, int], bytearray],
    /,
) -> list[PlainPng]: ...
