"""The orientation that a camera or an editor notes in a file, instead of turning the pixels."""

import struct

from PIL import ExifTags, Image

from regionkit._base.arrays import Array

# For each orientation: whether rows and columns swap, and then the direction of each.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def exif_orientation(block: bytes | None) -> int:
    """Return the orientation in a block of EXIF tags. Like viewers, pass over a damaged block."""
    if not block:
        return 1
    tags = Image.Exif()
    try:
        tags.load(block)
        orientation = tags.get(ExifTags.Base.Orientation)
    except (SyntaxError, struct.error):
        return 1
    return int(orientation) if orientation in _TURNS else 1


def upright(pixels: Array, orientation: int) -> Array:
    """Return a view of an (H, W) or (H, W, C) image as a viewer shows it."""
    if orientation not in _TURNS:
        return pixels
    is_transposed, rows, columns = _TURNS[orientation]
    return (pixels.swapaxes(0, 1) if is_transposed else pixels)[::rows, ::columns]
