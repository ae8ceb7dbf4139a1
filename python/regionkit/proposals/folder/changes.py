"""Detecting photos that have changed since their boxes entered a store."""

import hashlib
import os

from regionkit.io.files import FileError, blaming
from regionkit.proposals.formats.shards import Entry


def file_signature(path: str) -> tuple[str, str]:
    """Return a file's `stamp` and `digest`, as a shard's `Entry` holds them."""
    with blaming(path), open(path, "rb") as file:
        return _stamp(path), hashlib.file_digest(file, "sha256").hexdigest()[:32]


def is_unchanged(item: tuple[str | None, Entry]) -> bool:
    """Tell whether a photo's file, or None if it has gone, still has the content in its entry.

    The content is read only if the file's size or times have changed. Windows gives no time of
    change, so there it is always read.
    """
    path, entry = item
    try:
        return path is not None and (
            (os.name == "posix" and _stamp(path) == entry.stamp)
            or file_signature(path)[1] == entry.digest
        )
    except (OSError, FileError):
        return False


def _stamp(path: str) -> str:
    # Copying and unpacking can keep a file's modification time, but never its change time.
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
