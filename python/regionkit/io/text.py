"""The one place where a text file's bytes become text."""

import sys
from pathlib import Path

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import PathLike

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# What people give in place of a text file, by how it starts.
_NOT_TEXT: dict[bytes | tuple[bytes, ...], str] = {
    b"PK\x03\x04": "a workbook or a ZIP archive: save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel 97 workbook: save the sheet as CSV",
    (b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a"): "an archive: unpack it",
}


def read_text(path: PathLike) -> str:
    """Read a file in UTF-8, in UTF-16 with its byte-order mark, or in Windows-1252."""
    from charset_normalizer import from_bytes  # most runs read no text

    content = Path(path).read_bytes()
    for signature, kind in _NOT_TEXT.items():
        if content.startswith(signature):
            raise InputError(f"is not text, but {kind}")
    # These options turn off the guess at a language, which misreads short lists of names.
    found = from_bytes(
        content,
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=1e9,
        preemptive_behaviour=False,
    ).best()
    if found is None or "\0" in (text := str(found))[:16]:  # as binary formats start
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252")
    return text


def check_characters(array: Array) -> None:
    """Refuse damage in an array of text, from which NumPy would make strings that break Python."""
    if array.dtype.kind == "U":
        characters = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
        if characters.max(initial=0) > sys.maxunicode:
            raise InputError("is damaged: it holds text that is not Unicode")
