"""Writing a segmentation, without replacing a file that holds anything else."""

from contextlib import suppress
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike, by_suffix, check_kind, decoding, writing
from regionkit.io.images import encode_image

COMMENT = b"Segmented by regionkit"


def write_labels(path: PathLike, labels: Array) -> None:
    """Write region numbers as an array, or as a 32-bit TIFF or a 16-bit PNG."""
    tiffs = dict.fromkeys((".tif", ".tiff"), write_segment_image)
    by_suffix(path, {".npy": _write_npy, ".png": _write_png, **tiffs})(path, labels)


def write_segment_image(path: PathLike, image: Image.Image | Array) -> None:
    """Write a picture or a label image, with a comment by which a later run recognises it."""
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = COMMENT.decode()
    content = encode_image(path, image, exif=exif, comment=COMMENT)
    # BMP and some other formats keep no comment, so there only an equal file is known to be ours.
    check_kind(path, "a segmentation", lambda f: COMMENT in (old := f.read()) or old == content)
    with writing(path) as file:
        file.write(content)


def _write_png(path: PathLike, labels: Array) -> None:
    most = 2**16 - (labels.min() < 0)  # a mask's -1 becomes 65535
    if labels.max() >= most:
        raise FileError(f"{path}: holds up to {most:,} regions: write .npy or .tif")
    write_segment_image(path, labels.astype(np.uint16))


def _write_npy(path: PathLike, labels: Array) -> None:
    check_kind(path, "a segmentation", _holds_labels)
    with writing(path) as file:
        np.save(file, labels)


def _holds_labels(file: BinaryIO) -> bool:
    """Tell whether a .npy file is an int32 image of regions, numbered from 0 in raster order."""
    with suppress(InputError), decoding():
        labels = np.load(file.name, mmap_mode="r")
        if labels.dtype == np.int32 and labels.ndim == 2 and labels.min() in (0, -1):
            return bool(np.diff(np.maximum.accumulate(labels.ravel()), prepend=-1).max() <= 1)
    return False
