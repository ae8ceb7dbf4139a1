"""Errors that name their file, and writes that are all or nothing."""

import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias, TypeVar

from regionkit._base.errors import InputError, RefusalError

PathLike: TypeAlias = str | os.PathLike[str]
Format = TypeVar("Format")


class FileError(InputError):
    """A file or folder is missing, damaged or holds the wrong thing. The message names it."""


@contextmanager
def blaming(path: PathLike) -> Iterator[None]:
    """Turn bad input met in this block into a `FileError` that starts with `path`.

    A bug of ours passes through, so a library's own errors must be converted where it is called.
    """
    try:
        yield
    except FileError:
        raise
    except MemoryError as error:
        raise FileError(f"{path}: needs more memory than there is") from error
    except (OSError, RefusalError) as error:
        raise FileError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


@contextmanager
def decoding() -> Iterator[None]:
    """Wrap calls to a decoder, which damage or a rare codec can make raise anything."""
    try:
        yield
    except (RefusalError, MemoryError):
        raise
    except Exception as error:
        if getattr(error, "strerror", None):  # the file is missing or locked
            raise
        raise InputError(f"cannot be decoded: {str(error) or repr(error)}") from error


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` only once the block has finished."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    with blaming(path):
        if target.exists() and not target.is_file():
            raise InputError("exists, and is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def by_suffix(
    path: PathLike, formats: Mapping[str, Format], default: Format | None = None
) -> Format:
    """Choose a reader or a writer by a file's extension, in any letter case."""
    if (chosen := formats.get(Path(path).suffix.lower(), default)) is None:
        raise FileError(f"{path}: must end in {' or '.join(formats)}")
    return chosen


def check_output(path: PathLike, *inputs: PathLike | None) -> None:
    """Refuse, before any work is done, an output that is a folder or one of the inputs."""
    if os.path.isdir(path):
        raise FileError(f"{path}: is a folder, but the output is a file")
    for source in inputs:
        if source and os.path.exists(path) and os.path.exists(source):  # noqa: SIM102
            if os.path.samefile(path, source):
                raise FileError(f"{path}: is also an input, and would be overwritten")


def check_kind(path: PathLike, kind: str, is_kind: Callable[[BinaryIO], bool]) -> None:
    """Refuse to replace a file that holds something other than an earlier output of this kind."""
    if os.path.isfile(path) and os.path.getsize(path):
        with blaming(path), open(path, "rb") as file:
            if not is_kind(file):
                raise InputError(
                    f"exists, and is not {kind} that regionkit wrote: choose another name, or "
                    "delete it first"
                )


def starts_like(pattern: bytes) -> Callable[[BinaryIO], bool]:
    """Make a test of whether a file's start matches a regular expression."""
    return lambda file: bool(re.match(pattern, file.read(2**16), re.DOTALL))
