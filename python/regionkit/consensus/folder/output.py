"""An output folder that gets all of a run's files or none, and loses nothing that is not ours."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from regionkit.io.files import FileError, blaming, check_kind, check_output, decoding, writing

# Lists a checksum of each file that a run wrote. One that was edited since is no longer ours.
RECORD = ".regionkit-masks.json"


def is_output(folder: Path) -> bool:
    """Tell whether an earlier run wrote to a folder."""
    return (folder / RECORD).exists()


@contextmanager
def drafting(folder: Path, files: Sequence[str], inputs: set[Path]) -> Iterator[Path]:
    """Yield a hidden folder for `files`, which move into `folder` once the block has finished."""
    known = _recorded(folder)
    _check(folder, files, inputs, known)
    with _hidden_folder(folder) as drafts:
        yield drafts
        _check(folder, files, inputs, known)  # a long run leaves time to edit a file
        # The record comes first and keeps the old sums, so that an interrupted move can be redone.
        known |= {_checksum(drafts / file) for file in files}
        with writing(folder / RECORD) as record:
            record.write(json.dumps(sorted(known), indent=0).encode())
        for file in files:
            with blaming(folder / file):
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (drafts / file).replace(folder / file)


@contextmanager
def _hidden_folder(parent: Path) -> Iterator[Path]:
    is_new = not parent.exists()
    with blaming(parent):
        parent.mkdir(parents=True, exist_ok=True)
        temporary = tempfile.TemporaryDirectory(".tmp", ".", parent, ignore_cleanup_errors=True)
    try:
        with temporary as name:
            yield Path(name).absolute()
    finally:
        if is_new and not any(parent.iterdir()):
            parent.rmdir()


def _check(folder: Path, files: Sequence[str], inputs: set[Path], known: set[str]) -> None:
    for path in filter(Path.exists, (folder / file for file in files)):
        if path.resolve() in inputs:
            raise FileError(f"{path}: is also an input, and would be overwritten")
        check_output(path)
        check_kind(path, "an unchanged mask", lambda file: _checksum(Path(file.name)) in known)


def _recorded(folder: Path) -> set[str]:
    if not is_output(folder):
        return set()
    with blaming(folder / RECORD), decoding():
        return set(map(str, json.loads((folder / RECORD).read_bytes())))


def _checksum(path: Path) -> str:
    with blaming(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
