"""Reading photos and writing pictures."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit.io import exif, tiff
from regionkit.io.files import PathLike, blaming, decoding, writing
from regionkit.io.limits import check_pixels

# Pillow needs a plugin for .heic, but a folder's photos must fail aloud, not go missing.
PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".png", ".bmp", ".gif", ".tif", ".tiff"),
    *(".webp", ".avif", ".heic", ".heif", ".ppm", ".pgm", ".pbm", ".pnm"),
)
LARGE_FORMATS = ("JPEG", "PNG", "BMP", "PPM")


@contextmanager
def opened_image(path: PathLike) -> Iterator[Image.Image]:
    """Open an image for Pillow to decode in the block. Damage is a `FileError` that names it."""
    with blaming(path), decoding():
        try:
            with _open(os.fspath(path)) as image:
                check_pixels(*image.size)
                yield image
        except UnidentifiedImageError as error:
            raise InputError("is not an image, or is damaged") from error
        except Image.DecompressionBombError as error:
            raise InputError(f"{error} PIL.Image.MAX_IMAGE_PIXELS sets that limit.") from error


def _open(path: str) -> Image.Image:
    """Bypass `Image.open` where we can: its size limit is one setting for the whole process."""
    Image.preinit()
    start = _first_bytes(path)
    for opener, accepts in (Image.OPEN[kind] for kind in LARGE_FORMATS):
        if accepts and accepts(start):
            return opener(path, path)  # type: ignore[arg-type]
    return Image.open(path)


def _first_bytes(path: PathLike) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(16)


def lift_pillow_limit() -> None:
    """Lift it for all other formats too. This holds process-wide, so only commands call it."""
    Image.MAX_IMAGE_PIXELS = None


def read_photo(path: PathLike, upright: bool = True) -> Array:
    """Read (H, W, 3), or (H, W) if grey; `upright` turns it as its EXIF tag says."""
    with blaming(path):
        if _first_bytes(path).startswith(tiff.SIGNATURES):
            return _narrowed(_read_tiff_photo(path, upright))
        with opened_image(path) as image:
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
            # Pillow's conversions would clip the modes of 16 and 32 bits.
            if image.mode in ("RGB", "L") or image.mode.startswith(("I", "F")):
                pixels = np.asarray(image)
            elif image.mode in ("1", "LA"):
                pixels = np.asarray(image.convert("L"))
            else:
                pixels = np.asarray(image.convert("RGBA").convert("RGB"))
        return _narrowed(pixels)


def _read_tiff_photo(path: PathLike, upright: bool) -> Array:
    mask, photometric = tiff.read_tiff(path)
    pixels = mask.bands_last()
    pixels = pixels[..., None] if mask.band_axis is None else pixels
    if math.prod(pixels.shape[:-3]) > 1:
        raise InputError(f"is a stack of shape {mask.pixels.shape}, but a photo is one image")
    pixels = pixels.reshape(pixels.shape[-3:])
    white = 2 ** (mask.bits or 8) - 1
    if mask.palette is not None:
        pixels = mask.palette.take(pixels[..., 0], axis=0, mode="clip")
    elif photometric == tiff.CMYK and pixels.dtype == np.uint8:
        light = white - pixels.astype(np.uint16)
        pixels = ((light[..., :3] * light[..., 3:4] + white // 2) // white).astype(np.uint8)
    elif photometric > tiff.PALETTE:
        raise InputError("holds Lab or other such colours; a photo is grey, palette, RGB or CMYK")
    else:
        pixels = pixels[..., :-1] if mask.has_alpha else pixels
        if photometric == tiff.MIN_IS_WHITE and pixels.dtype.kind == "u":
            pixels = white - pixels
        if white < 255:
            pixels = pixels * np.uint8(255 // white)
    pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels
    return exif.upright(pixels, mask.orientation) if upright else pixels


def _narrowed(pixels: Array) -> Array:
    """Return a photo as uint8, uint16 or float32."""
    if pixels.dtype.kind == "f":
        return pixels.astype(np.float32, copy=False)
    if pixels.dtype == np.uint8:
        return pixels
    if not 0 <= pixels.min() <= pixels.max() < 2**16:
        raise InputError("has values outside 0 to 65535: scale it to 8 or 16 bits")
    return pixels.astype(np.uint16, copy=False)


def write_image(path: PathLike, image: Image.Image | Array) -> None:
    """Write a picture, atomically, in the format that its extension names."""
    picture = image if isinstance(image, Image.Image) else Image.fromarray(image)
    with writing(path) as file:
        kind = Image.registered_extensions().get(Path(path).suffix.lower())
        if kind not in Image.SAVE:
            raise InputError("needs an image extension, such as .png")
        picture.save(file, kind)
