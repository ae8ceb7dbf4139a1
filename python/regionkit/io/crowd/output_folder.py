"""Writing a folder of small files, in which only our own unchanged files are ever replaced."""

import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, blaming, writing
from regionkit.io.folders import find_files

# Has a line for each file that we wrote: its checksum, and its relative path.
MANIFEST = ".regionkit-files"
# Where our formats put their files. The rest of the folder, such as the photos, is the user's.
_FOLDERS = "labels", "Annotations", "ImageSets"
_FILES = "classes.txt", "data.yaml", "labelmap.txt"


def check_folder(path: PathLike) -> list[str]:
    """Refuse a folder whose labels are not ours, or were edited since. Return those that are."""
    root = Path(path)
    with blaming(path):
        if root.exists() and not root.is_dir():
            raise InputError("is a file, but this format is a folder")
        names = [name for name in _FILES if (root / name).exists()]
        for folder in (name for name in _FOLDERS if (root / name).exists()):
            names += [f"{folder}/{file}" for file in find_files(root / folder, (".txt", ".xml"))]
        ours = _manifest(root)
        for name in sorted(names):
            if _entry(name, (root / name).read_bytes()) not in ours:
                raise InputError(
                    f"has {name}, which regionkit did not write, or which was edited since: "
                    "choose another folder, or delete it first"
                )
    return names


def write_folder(path: PathLike, files: Iterable[tuple[str, bytes]]) -> None:
    """Replace an earlier output, once all the new files are complete."""
    root, earlier = Path(path).resolve(), check_folder(path)
    with blaming(path):
        # The drafts must be on the output's own disk, but a failed run must not create the folder.
        nearest = next(folder for folder in (root, *root.parents) if folder.exists())
        with tempfile.TemporaryDirectory(prefix=".", dir=nearest) as drafts:
            entries = {}
            for number, (name, content) in enumerate(files):
                Path(drafts, str(number)).write_bytes(content)
                entries[name] = _entry(name, content)
            # If the moves are interrupted, both outputs' files are still known as ours.
            _write_manifest(root, _manifest(root).union(entries.values()))
            for folder in {(root / name).parent for name in entries}:
                folder.mkdir(parents=True, exist_ok=True)
            for number, name in enumerate(entries):
                Path(drafts, str(number)).replace(root / name)
        for name in set(earlier) - entries.keys():
            (root / name).unlink(missing_ok=True)
        _write_manifest(root, entries.values())


def _entry(name: str, content: bytes) -> bytes:
    return f"{zlib.crc32(content):08x} {name}".encode(errors="replace")


def _manifest(root: Path) -> set[bytes]:
    return set((root / MANIFEST).read_bytes().splitlines()) if (root / MANIFEST).exists() else set()


def _write_manifest(root: Path, entries: Iterable[bytes]) -> None:
    with writing(root / MANIFEST) as file:
        file.write(b"\n".join(sorted(entries)))
