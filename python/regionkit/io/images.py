"""Reading photos and writing pictures."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io import exif, tiff
from regionkit.io.deep_photos import JPEG2000_SIGNATURES, decode_deep, decode_jpeg2000
from regionkit.io.files import PathLike, blaming, decoding, writing
from regionkit.io.limits import check_pixels
from regionkit.io.pages import check_page_options, choose_page
from regionkit.io.tiff_photos import read_tiff_photo

# Pillow needs a plugin for .heic, but without it such photos must fail, and not be skipped.
PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".png", ".bmp", ".gif", ".tif", ".tiff"),
    *(".webp", ".avif", ".heic", ".heif", ".ppm", ".pgm", ".pbm", ".pnm"),
)
LARGE_FORMATS = ("JPEG", "PNG", "BMP", "PPM")  # the newest Pillow limits JPEG all the same
ONE_PHOTO_FORMATS = ("MPO", "PSD")  # their further frames are previews and layers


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
    """Lift Pillow's size limit. That holds for the whole process, so only commands call it."""
    Image.MAX_IMAGE_PIXELS = None


def read_photo(
    path: PathLike,
    upright: bool = True,
    *,
    page: int | None = None,
    channel_axis: int | None = None,
) -> Array:
    """Read a photo at its full depth, with every band but transparency.

    Parameters
    ----------
    path
        An image file. A stack of pages, or an animation, needs `page` or `channel_axis`.
    upright
        Turn it as its EXIF tag says.
    page
        Which page or frame to read, from 0.
    channel_axis
        For a TIFF whose grey pages are one photo: which axis of their array holds the bands.

    Returns
    -------
    ndarray
        (H, W) if grey, and otherwise (H, W, C), in the file's own type.

    Examples
    --------
    >>> from regionkit.io.images import read_photo
    >>> photo = read_photo("photos/scene0.jpg")
    >>> photo.dtype.name, photo.shape[2]
    ('uint8', 3)
    """
    check_page_options(page, channel_axis)
    with blaming(path):
        start = _first_bytes(path)
        if start.startswith(tiff.SIGNATURES):
            pixels, orientation = read_tiff_photo(path, page, channel_axis)
            return exif.upright(pixels, orientation) if upright else pixels
        if start.startswith(JPEG2000_SIGNATURES) and (deep := decode_jpeg2000(path)) is not None:
            choose_page(path, page, 1)
            return deep
        with opened_image(path) as image:
            frames = 1 if image.format in ONE_PHOTO_FORMATS else getattr(image, "n_frames", 1)
            if frame := choose_page(path, page, frames):
                image.seek(frame)
            if (deep := decode_deep(image, path, frame)) is not None:
                orientation = image.getexif().get(ExifTags.Base.Orientation, 1) if upright else 1
                return exif.upright(deep, orientation)
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
            return _colours(image)


def _colours(image: Image.Image) -> Array:
    # Pillow's conversions would clip the modes of 16 and 32 bits.
    if image.mode in ("RGB", "L") or image.mode.startswith(("I", "F")):
        return np.asarray(image)
    if image.mode in ("1", "LA"):
        return np.asarray(image.convert("L"))
    return np.asarray(image.convert("RGBA").convert("RGB"))


def write_image(path: PathLike, image: Image.Image | Array) -> None:
    """Write a picture, atomically, in the format that its extension names."""
    with writing(path) as file:
        file.write(encode_image(path, image))


def encode_image(path: PathLike, image: Image.Image | Array, **metadata: object) -> bytes:
    """Encode a picture in the format of a path's extension, with what metadata that can hold."""
    picture = image if isinstance(image, Image.Image) else Image.fromarray(image)
    with blaming(path), io.BytesIO() as file:
        kind = Image.registered_extensions().get(Path(path).suffix.lower())
        if kind not in Image.SAVE:
            raise InputError("needs an image extension, such as .png")
        picture.save(file, kind, **metadata)
        return file.getvalue()
