"""Photos that Pillow would cut to 8 bits, rescale or refuse. Other files give None here."""

import math
import re
import struct
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, decoding
from regionkit.io.limits import check_pixels
from regionkit.io.png import decode_png

_CODESTREAM = b"\xff\x4f\xff\x51"
JPEG2000_SIGNATURES = (b"\0\0\0\x0cjP  ", _CODESTREAM)
_CMYK_BOX = b"colr\x01\0\0\0\0\0\x0c"


def decode_deep(image: Image.Image, path: PathLike, frame: int) -> Array | None:
    """Decode a frame of a PNG, AVIF or PPM of more than 8 bits, which Pillow has open."""
    if image.format == "PPM" and isinstance(image, ImageFile.ImageFile):
        return _decode_ppm(image, path)
    if image.format not in ("PNG", "AVIF"):
        return None
    data = Path(path).read_bytes()
    if image.format == "PNG":
        is_deep = data[24] == 16 and image.mode != "I;16"
    else:
        is_deep = bool(data[data.index(b"av1C") + 6] & 0x40)  # the flag high_bitdepth
    if not is_deep:
        return None
    if image.format == "PNG" and not getattr(image, "is_animated", False):
        return _without_alpha(decode_png(data).pixels)

    import imagecodecs  # slow to import

    if image.format == "PNG":
        return _without_alpha(imagecodecs.apng_decode(data, frame))
    return _without_alpha(imagecodecs.avif_decode(data, frame, numthreads=1))


def decode_jpeg2000(path: PathLike) -> Array | None:
    """Decode a JPEG 2000 that is signed, has more than 8 bits, or has bands besides colours."""
    data = Path(path).read_bytes()
    with decoding():
        start = data.index(_CODESTREAM)
        right, bottom, left, top, bands, depth = struct.unpack_from(">8x4I16xHB", data, start)
        has_alpha = _names_alpha(data[:start])
        if depth < 8 and (bands - has_alpha in (1, 3) or _CMYK_BOX in data[:start]):
            return None
        check_pixels(right - left, (bottom - top) * math.ceil(bands / 4))

        import imagecodecs  # slow to import

        pixels = imagecodecs.jpeg2k_decode(data)
    return _without_alpha(pixels) if has_alpha else pixels


def _names_alpha(boxes: bytes) -> bool:
    """Whether a JPEG 2000 file's channel definitions mark an opacity."""
    _, found, box = boxes.partition(b"cdef")
    channels = struct.iter_unpack(">3H", box[2 : 2 + 6 * int.from_bytes(box[:2])])
    return bool(found) and any(kind in (1, 2) for _, kind, _ in channels)


def _without_alpha(pixels: Array) -> Array:
    bands = pixels.shape[2] if pixels.ndim == 3 else 1
    return pixels[..., 0] if bands == 2 else pixels[..., :3] if bands == 4 else pixels


def _decode_ppm(image: ImageFile.ImageFile, path: PathLike) -> Array | None:
    """Pillow has read the header. If it would rescale the values, its tile holds their maximum."""
    decoder, _, offset, arguments = image.tile[0]
    is_deep_colour = image.mode == "RGB" and isinstance(arguments, tuple) and arguments[-1] > 255
    if image.mode != "I" and not is_deep_colour:
        return None
    shape = (image.height, image.width, *([3] if image.mode == "RGB" else []))
    rows, count = Path(path).read_bytes()[offset:], math.prod(shape)
    if decoder == "ppm_plain":
        values = np.array(re.sub(rb"#.*", b"", rows).split()[:count]).astype(np.uint16)
    else:
        values = np.frombuffer(rows, ">u2", min(count, len(rows) // 2)).astype(np.uint16)
    if values.size < count:
        raise InputError("is cut short")
    return values.reshape(shape)
