"""Naming truths and predictions so that they pair up."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, filterfalse, islice

from regionkit.io.files import PathLike
from regionkit.io.folders import Folder

# Endings that mark the kind of file; then a photo's extension, if it was kept; then the file's own.
_ENDING = re.compile(
    r"(?:_(?:L|P|(?i:gt|truth|mask|labels?|pred|prediction))){0,3}(?i:\.jpe?g|\.png)?\.[^.]*$"
)


def paired_folders(
    truth: PathLike, preds: Sequence[PathLike], suffixes: tuple[str, ...]
) -> list[Folder]:
    """Return the truth's folder and then the others: by exact names, or else by `bare_name`."""
    truths, *others = folders = [Folder(root, suffixes) for root in (truth, *preds)]
    # An ending shows in any name, but the way that accents are stored only in those that have some.
    telling = chain(islice(truths, 1), filterfalse(str.isascii, truths))
    if all(name in other for name in telling for other in others):
        return folders
    return [Folder(root, suffixes, bare_name) for root in (truth, *preds)]


def bare_name(file: str) -> str:
    """Drop the extension and an ending such as `_L` or `_pred`, and spell accents in one way."""
    return unicodedata.normalize("NFC", _ENDING.sub("", file, count=1))
