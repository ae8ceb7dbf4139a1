"""Masks in the formats that Pillow decodes, with what it changes or drops put back."""

import io

import numpy as np
from PIL import BmpImagePlugin, Image

from regionkit._base.errors import InputError
from regionkit.io.exif import exif_orientation
from regionkit.io.files import decoding
from regionkit.io.limits import check_pixels
from regionkit.io.mask_type import Mask


def pillow_mask(image: Image.Image) -> Mask:
    """Decode an open image."""
    if image.format != "MPO" and getattr(image, "is_animated", False):  # MPO adds a thumbnail
        raise InputError("is an animation, but a mask is one image")
    pixels = np.asarray(image)
    if pixels.ndim == 3 and image.mode not in ("LA", "RGB", "RGBA"):
        raise InputError(f"holds {image.mode} colours; a mask is grey, palette or RGB")
    if image.mode == "1":
        pixels = (pixels.view(np.uint8) != 0).view(np.uint8)
    elif image.format == "PPM" and image.mode == "I":  # Pillow widens 16 bits to 32
        pixels = pixels.astype(np.uint16)
    mask = Mask(
        pixels,
        bits=1 if image.mode == "1" else 8 * pixels.itemsize,
        band_axis=-1 if pixels.ndim == 3 else None,
        has_alpha=image.mode in ("LA", "RGBA"),
        orientation=exif_orientation(image.info.get("exif")),
        is_lossy=image.format in ("JPEG", "MPO"),
    )
    return _with_palette(mask, image) if image.mode == "P" else mask


def decode_bmp(data: bytearray) -> Mask:
    """Decode a BMP file's bytes.

    Pillow takes a grey palette for a sign of the bit depth, and then misreads the pixels. So it is
    shown the file with one bit of the first colour flipped.
    """
    header_size = int.from_bytes(data[14:18], "little")
    bits = int.from_bytes(data[24:26] if header_size == 12 else data[28:30], "little")
    has_palette = bits <= 8 and 14 + header_size < len(data)
    if has_palette:
        data[14 + header_size] ^= 1
    with decoding(), BmpImagePlugin.BmpImageFile(io.BytesIO(data)) as image:
        check_pixels(*image.size)
        mask = pillow_mask(image)
    if mask.palette is None:
        is_plain_32 = bits == 32 and not any(data[30:34])  # no compression or bit fields
        return _with_fourth_byte(mask, data) if is_plain_32 and not mask.has_alpha else mask
    mask.palette[0, 2] ^= 1
    # BMP has no grey mode: its writers store grey with one of these two palettes.
    if len(mask.palette) == 2**bits and bits in (1, 8):
        levels = np.linspace(0, 255, 2**bits)[:, None]
        if (mask.palette == levels).all():
            return Mask(mask.pixels, bits=bits)
    return mask


def _with_fourth_byte(mask: Mask, data: bytearray) -> Mask:
    """Pillow and OpenCV write alpha there, but Pillow reads it as padding, which is all 0."""
    height, width, _ = mask.pixels.shape
    start = int.from_bytes(data[10:14], "little")
    alpha = np.frombuffer(data, np.uint8)[start + 3 :: 4][: height * width]
    if alpha.size < height * width or not alpha.any():
        return mask
    is_bottom_up = int.from_bytes(data[22:26], "little", signed=True) > 0
    rows = alpha.reshape(height, width)[:: -1 if is_bottom_up else 1]
    return mask._replace(pixels=np.dstack([mask.pixels, rows]), has_alpha=True)


def _with_palette(mask: Mask, image: Image.Image) -> Mask:
    image.apply_transparency()
    mode = "RGBA" if image.has_transparency_data else "RGB"
    palette = np.array(image.getpalette(mode), np.uint8).reshape(-1, len(mode))
    # GIF has no grey mode. Its writers number the greys that occur, anew for each file.
    if image.format == "GIF" and (palette[:, 1:3] == palette[:, :1]).all():
        levels = palette[:, [0, 3] if mode == "RGBA" else 0].take(mask.pixels, 0, mode="clip")
        return Mask(
            levels, bits=8, band_axis=-1 if mode == "RGBA" else None, has_alpha=mode == "RGBA"
        )
    return mask._replace(palette=palette)
