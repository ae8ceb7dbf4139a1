"""Reading photos and writing pictures, through Pillow."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit.io.files import PathLike, blaming, writing
from regionkit.io.limits import check_pixels

# Pillow needs a plugin for .heic, but a folder's photos must fail aloud, not go missing.
PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".png", ".bmp", ".gif", ".tif", ".tiff"),
    *(".webp", ".avif", ".heic", ".heif", ".ppm", ".pgm", ".pbm", ".pnm"),
)
LARGE_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "PPM")


@contextmanager
def opened_image(path: PathLike) -> Iterator[Image.Image]:
    """Open an image; damage met anywhere in the block is a `FileError` that names the file."""
    with blaming(path):
        try:
            with _open(os.fspath(path)) as image:
                check_pixels(*image.size)
                if image.format == "TIFF":
                    _allocate_tiff(image)
                yield image
        except UnidentifiedImageError as error:
            raise InputError("is not an image, or is damaged") from error
        except Image.DecompressionBombError as error:
            raise InputError(f"{error} PIL.Image.MAX_IMAGE_PIXELS sets that limit.") from error
        except (SyntaxError, EOFError) as error:
            raise InputError(f"is damaged: {error}") from error


def _open(path: str) -> Image.Image:
    """Bypass `Image.open` where we can: its size limit is one setting for the whole process."""
    import_module("PIL.TiffImagePlugin")
    Image.preinit()
    with open(path, "rb", buffering=0) as file:
        start = file.read(16)
    for opener, accepts in (Image.OPEN[kind] for kind in LARGE_FORMATS):
        if accepts and accepts(start):
            return opener(path, path)  # type: ignore[arg-type]
    return Image.open(path)


def _allocate_tiff(image: Any) -> None:
    """Pillow's TIFF reader applies that limit again, unless it is handed its memory."""
    stored = image.tag_v2[ExifTags.Base.ImageWidth], image.tag_v2[ExifTags.Base.ImageLength]
    image.im = Image.new(image.mode, stored, None).im


def lift_pillow_limit() -> None:
    """Lift it for all other formats too. This holds process-wide, so only commands call it."""
    Image.MAX_IMAGE_PIXELS = None


def read_photo(path: PathLike, upright: bool = True) -> Array:
    """Read (H, W, 3) uint8, or (H, W) if grey; `upright` turns it as its EXIF tag says."""
    with opened_image(path) as image:
        if upright:
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):  # Pillow's conversions clip these
            pixels = np.asarray(image)
            if image.mode != "F" and not 0 <= pixels.min() <= pixels.max() < 2**16:
                raise InputError("has values outside 0 to 65535: scale it to 8 or 16 bits")
            return pixels.astype(np.float32 if image.mode == "F" else np.uint16)
        if image.mode in ("RGB", "L"):
            return np.asarray(image)
        if image.mode in ("1", "LA"):
            return np.asarray(image.convert("L"))
        return np.asarray(image.convert("RGBA").convert("RGB"))


def write_image(path: PathLike, image: Image.Image | Array) -> None:
    """Write a picture, atomically, in the format that its extension names."""
    picture = image if isinstance(image, Image.Image) else Image.fromarray(image)
    with writing(path) as file:
        kind = Image.registered_extensions().get(Path(path).suffix.lower())
        if kind not in Image.SAVE:
            raise InputError("needs an image extension, such as .png")
        picture.save(file, kind)
