"""Members of ZIP files, opened only if they are within the limits."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, decoding
from regionkit.io.limits import MAX_BYTES, check_expansion


@contextmanager
def opened_member(
    path: PathLike, name: str, ceiling: int = MAX_BYTES
) -> Iterator[tuple[IO[bytes], int]]:
    """Yield a member and its size. The size may be false, so never `read` without one."""
    with decoding(), ZipFile(path) as archive:
        if name not in archive.namelist():
            raise InputError(f"has no {name} in it")
        member = archive.getinfo(name)
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile bounds no others
            raise InputError("is compressed by a method other than Deflate")
        check_expansion(member.file_size, min(member.compress_size, os.path.getsize(path)), ceiling)
        with archive.open(member) as file:
            yield file, member.file_size
