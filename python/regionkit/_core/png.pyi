from collections.abc import Callable, Sequence
from typing import TypeAlias

from regionkit._base.arrays import Array

_Layout: TypeAlias = tuple[int, int, int, int]

def read_files(paths: Sequence[str], /) -> list[bytes]: ...
def split_chunks(
    file: bytes, crc32: Callable[[bytes], int], /
) -> tuple[_Layout, bool, bool, bool, bytes, bytes, bytes, bytes]: ...
def read_scanlines(scanlines: Array, layout: _Layout, samples: Array, /) -> None: ...
def count_pairs(
    pred: Array, pred_layout: _Layout, truth: Array, true_layout: _Layout, /
) -> Array: ...
