"""The sizes past which a file is refused before it is decoded."""

import math
from collections.abc import Sequence

from regionkit._base.errors import InputError

MAX_PIXELS = 500_000_000
MAX_VOXELS = 4_000_000_000
MAX_DEPTH = 100
MAX_BYTES = 32 * 10**9
MAX_DOCUMENT_BYTES = 4 * 10**9  # JSON and XML, which take ten times their size once parsed
# A file may expand to BASE_BYTES, and by MAX_EXPANSION for each byte that it takes on disk.
BASE_BYTES, MAX_EXPANSION = 64 * 10**6, 100
# A list or an element costs about 100 bytes of memory, however short it is in the file.
BASE_PARTS, MIN_PART_BYTES = 200_000, 8

_ADVICE = "If it is sound, unpack it, or save it without compression or shared parts"


def check_pixels(width: int, height: int) -> None:
    """Refuse an image that declares more than `MAX_PIXELS`."""
    if width * height > MAX_PIXELS:
        raise InputError(f"declares {width} x {height} pixels; the limit is {MAX_PIXELS:,}")


def check_voxels(shape: Sequence[int], item_bytes: int) -> None:
    """Refuse a volume that declares no voxels, more than `MAX_VOXELS` or more than `MAX_BYTES`."""
    declared = f"declares {' x '.join(map(str, shape))} voxels"
    if len(shape) < 2 or min(shape) < 1:
        raise InputError(f"{declared}, which is no picture or volume")
    if math.prod(shape) > (limit := min(MAX_VOXELS, MAX_BYTES // item_bytes)):
        raise InputError(f"{declared}; the limit is {limit:,}")


def check_depth(depth: int) -> None:
    """Refuse nesting past `MAX_DEPTH`."""
    if depth > MAX_DEPTH:
        raise InputError(f"is nested past the limit of {MAX_DEPTH} levels")


def expansion_limit(stored: int) -> int:
    """Return how many bytes may come of `stored` bytes on disk."""
    return BASE_BYTES + MAX_EXPANSION * stored


def check_expansion(size: int, stored: int, ceiling: int = MAX_BYTES) -> None:
    """Refuse content of `size` bytes that takes `stored` bytes on disk, if that is too much."""
    if size > ceiling:
        raise InputError(f"holds more than the limit of {ceiling:,} bytes")
    if size > (limit := expansion_limit(stored)):
        raise InputError(f"expands past {limit:,} bytes, the limit for its size. {_ADVICE}")


def check_parts(count: int, size: int, stored: int) -> None:
    """Refuse more lists, objects or elements than real content of `size` bytes has."""
    if count > (limit := BASE_PARTS + min(size // MIN_PART_BYTES, stored)):
        raise InputError(f"has more than {limit:,} parts, the limit for its size. {_ADVICE}")
