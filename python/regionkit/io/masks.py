"""Reading masks with their stored values untouched."""

import io
from tokenize import TokenError

import numpy as np
from PIL import BmpImagePlugin, Image

from regionkit._arrays import as_array
from regionkit._errors import InputError
from regionkit.io import png, tiff
from regionkit.io.exif import exif_orientation
from regionkit.io.files import PathLike, blaming, decoding
from regionkit.io.images import opened_image
from regionkit.io.limits import check_pixels
from regionkit.io.mask_type import Mask

LOSSY_SUFFIXES = (".jpg", ".jpeg")
MASK_SUFFIXES = (".png", ".tif", ".tiff", ".bmp", ".gif", ".npy", *LOSSY_SUFFIXES)


def read_mask(path: PathLike) -> Mask:
    """Read a `.npy` or an image, by its content and whatever its extension says."""
    with blaming(path):
        with open(path, "rb", buffering=0) as file:
            start = file.read(len(png.SIGNATURE))
            if start == png.SIGNATURE:
                return png.decode_png(start + file.read())
            if start.startswith(b"BM"):
                return _decode_bmp(bytearray(start + file.read()))
        if start.startswith(tiff.SIGNATURES):
            return _read_tiff(path)
        if start.startswith(np.lib.format.MAGIC_PREFIX):
            return _read_array(path)
        with opened_image(path) as image:
            return _from_pillow(image)


def _read_array(path: PathLike) -> Mask:
    try:
        # Mapped first, so that a header cannot ask for more memory than the file holds.
        mapped = np.load(path, mmap_mode="r")
    except (ValueError, OverflowError, TokenError) as error:
        raise InputError(f"is damaged, or is not an array of numbers: {error}") from error
    return Mask(as_array(np.array(mapped), "the array"))


def _read_tiff(path: PathLike) -> Mask:
    mask, photometric = tiff.read_tiff(path)
    if photometric > tiff.PALETTE:
        raise InputError("holds CMYK, Lab or other such colours; a mask is grey, palette or RGB")
    return mask


def _decode_bmp(data: bytearray) -> Mask:
    """Pillow takes a grey palette for a sign of the bit depth, and then misreads the pixels.

    So it is shown the file with one bit of the first colour flipped.
    """
    header_size = int.from_bytes(data[14:18], "little")
    bits = int.from_bytes(data[24:26] if header_size == 12 else data[28:30], "little")
    has_palette = bits <= 8 and 14 + header_size < len(data)
    if has_palette:
        data[14 + header_size] ^= 1
    with decoding(), BmpImagePlugin.BmpImageFile(io.BytesIO(data)) as image:
        check_pixels(*image.size)
        mask = _from_pillow(image)
    if mask.palette is None:
        return mask
    mask.palette[0, 2] ^= 1
    # BMP has no grey mode: its writers store grey with one of these two palettes.
    if len(mask.palette) == 2**bits and bits in (1, 8):
        levels = np.linspace(0, 255, 2**bits)[:, None]
        if (mask.palette == levels).all():
            return Mask(mask.pixels, bits=bits)
    return mask


def _from_pillow(image: Image.Image) -> Mask:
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
