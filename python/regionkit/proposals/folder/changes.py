"""Whether a store's boxes came from the very files that are there now."""

import hashlib
import os
from typing import NamedTuple

from regionkit.io.files import FileError, blaming


class Source(NamedTuple):
    """Identifies the file that a photo was read from."""

    stamp: str  # its size and times: while they stand, the content need not be read again
    digest: str  # of its content


def identify(path: str) -> Source:
    """Read a file, to know it again later."""
    with blaming(path), open(path, "rb") as file:
        return Source(_stamp(path), hashlib.file_digest(file, "sha256").hexdigest()[:32])


def is_unchanged(item: tuple[str | None, Source]) -> bool:
    """Tell whether a path, None for a photo that has gone, still has a source's content."""
    path, source = item
    try:
        return path is not None and (
            _stamp(path) == source.stamp or identify(path).digest == source.digest
        )
    except (OSError, FileError):
        return False


def _stamp(path: str) -> str:
    # Copying and unpacking can keep a file's modification time, but never its change time.
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
