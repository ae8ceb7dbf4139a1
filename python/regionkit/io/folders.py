"""Finding a folder's files by name."""

import os
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from regionkit._base.checks import listing
from regionkit.io.files import FileError, PathLike, blaming


def without_suffix(file: str) -> str:
    """Name a file by its relative path, less the extension, which may be `.nii.gz`."""
    name, _, extension = file.rpartition(".")
    return name[:-4] if extension.lower() == "gz" and name.lower().endswith(".nii") else name


class Folder(Mapping[str, str]):
    """The files under `root`, at any depth, as a sorted mapping from name to full path.

    `name_of` turns a relative path (with `/`) into a name. `files` may choose among those of
    `find_files`. Two files with one name are an error, and so is no file at all.
    """

    def __init__(
        self,
        root: PathLike,
        suffixes: tuple[str, ...],
        name_of: Callable[[str], str] = without_suffix,
        files: Iterable[str] | None = None,
    ) -> None:
        self.root = os.fspath(root)
        # A worker elsewhere has another current folder.
        self._base = os.path.join(Path(root).absolute(), "")
        self._next = 0
        self._name_of = name_of
        # One short string a file, and no dict, keeps a million-file dataset small.
        self.files = sorted(find_files(root, suffixes) if files is None else files, key=name_of)
        if not self.files:
            raise FileError(f"{root}: has no matching {', '.join(suffixes)} files")
        twins = [
            " and ".join(sorted(self.files[at : at + 2]))
            for at, (name, following) in enumerate(pairwise(self))
            if name == following
        ]
        if twins:
            raise FileError(f"{root}: has more than one file for an image: {listing(twins)}")

    def name(self, at: int) -> str:
        """Return the name of the file at a position."""
        return self._name_of(self.files[at])

    def path(self, at: int) -> str:
        """Return the full path of the file at a position."""
        return self._base + self.files[at]

    def require(self, names: Collection[str], what: str) -> None:
        """Raise an error that lists any of `names` that has no file; `what` says what it lacks."""
        if missing := [name for name in names if name not in self]:
            hint = ""
            if len(missing) == len(names):  # so it is the naming that differs
                hint = f". Its files have other names, such as {listing(self.files[:2])}"
            raise FileError(
                f"{self.root}: no {what} for {len(missing)} of the images: {listing(missing)}{hint}"
            )

    def __getitem__(self, name: str) -> str:
        at = self._next  # runs ask in order, so the search is mostly spared
        if not self._is_at(name, at):
            at = bisect_left(self.files, name, key=self._name_of)
            if not self._is_at(name, at):
                raise KeyError(name)
        self._next = at + 1
        return self.path(at)

    def _is_at(self, name: str, at: int) -> bool:
        return at < len(self.files) and self.name(at) == name

    def __iter__(self) -> Iterator[str]:
        return map(self._name_of, self.files)

    def __len__(self) -> int:
        return len(self.files)


def find_files(root: PathLike, suffixes: tuple[str, ...]) -> list[str]:
    """List the relative paths of the visible files that end in one of `suffixes`, in any case."""
    with blaming(root):
        return [file for file in _walk(os.fspath(root)) if file.lower().endswith(suffixes)]


def visible_entries(folder: PathLike) -> Iterator[os.DirEntry[str]]:
    """List a folder, less hidden files and what macOS adds to archives."""
    with os.scandir(folder) as entries:
        yield from (e for e in entries if not e.name.startswith(".") and e.name != "__MACOSX")


def _walk(folder: str, prefix: str = "", above: Collection[str] = ()) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a parent
        return
    for entry in visible_entries(folder):
        if entry.is_dir():
            yield from _walk(entry.path, f"{prefix}{entry.name}/", {*above, real})
        else:
            yield prefix + entry.name
