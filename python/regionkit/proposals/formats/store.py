"""Reading a store: a folder of shards, and a manifest that says how they were made."""

import hashlib
import heapq
import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit.io.documents import expecting, read_json
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.names import ImageKey, usual_id
from regionkit.proposals.formats.record import PhotoProposals
from regionkit.proposals.formats.shards import Entry, Shard

MANIFEST = "store.json"
FORMAT, VERSION = "regionkit proposals", 1


class Store(Mapping[ImageKey, PhotoProposals]):
    """Maps photo names, in sorted order, to `PhotoProposals` that are read on demand.

    It keeps no file open, so it can be pickled, or used on both sides of a fork.

    Parameters
    ----------
    folder
        The store's folder.

    Attributes
    ----------
    settings
        Every setting that affected the boxes.
    failures
        Maps each failed photo's name to the reason.
    is_complete
        Whether the last run finished.

    Examples
    --------
    >>> import regionkit as rk
    >>> run = rk.propose_regions("photos", "all_boxes", mode="single")
    >>> store = rk.read_proposals("all_boxes")
    >>> store.is_complete, "scene0" in store
    (True, True)
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()  # it may be read after a change of folder
        manifest = self.folder / MANIFEST
        if not manifest.is_file():
            raise FileError(f"{folder}: is not a proposal store: there is no {MANIFEST} in it")
        paths = sorted(
            self.folder.glob("[!.]*.shard")
        )  # before the manifest: a run may be adding some
        with blaming(manifest), expecting("a store's manifest"):
            content = read_json(manifest)
            if (content["format"], content["version"]) != (FORMAT, VERSION):
                found = f"{content['format']}, version {content['version']}"
                raise InputError(f"is in the format {found}; this release reads version {VERSION}")
            self.settings: dict[str, Any] = {**content["settings"]}
            self.failures = {name: str(why) for name, why in content["failures"].items()}
            if (expected := content["photos"]) is not None:
                whole_number(expected, "photos")
        settings = json.dumps(self.settings, sort_keys=True).encode()
        self.fingerprint = hashlib.sha256(settings).hexdigest()[:16]
        self.shards = self._open_shards(paths, expected)
        self.is_complete: bool = expected == len(self)
        self._firsts = sorted(shard.first for shard in self.shards)
        self._overlapping = _overlapping(self.shards)
        # Cache enough indexes that looking up names in order reads each once.
        self._index = lru_cache(max(map(len, self._overlapping)) + 2)(Shard.index)

    def _open_shards(self, paths: list[Path], expected: int | None) -> list[Shard]:
        """Open the shards, and refuse any whose name or header shows that it does not belong."""
        if misnamed := [path for path in paths if not path.stem.isdecimal()]:
            raise _foreign_shard(misnamed[0], "its name is not a number")
        shards = list(map(Shard, paths))
        for shard in shards:
            if shard.fingerprint not in (None, self.fingerprint):
                raise _foreign_shard(
                    shard.path, f"it was made with other settings than {MANIFEST} has"
                )
        for shard, total in zip(shards, accumulate(s.photos for s in shards), strict=True):
            if expected is not None and total > expected:
                verify_shards(shards)  # a repeated photo identifies the extra shard better
                raise _foreign_shard(shard.path, f"the store was finished with {expected:,} photos")
        return shards

    def _locate(self, name: object) -> tuple[Shard, Entry] | None:
        """Find the shard that holds a photo, and its entry there."""
        if isinstance(name, str):
            for shard in self._overlapping[bisect_right(self._firsts, name)]:
                if name <= shard.last and (fields := self._index(shard).get(name)):
                    return shard, Entry(*fields)
        return None

    def entries(self) -> Iterator[tuple[str, Entry]]:
        """Go through the shards' indexes, without reading any boxes.

        Returns
        -------
        iterator of (str, Entry)
            Every photo's name and entry, shard by shard.
        """
        for shard in self.shards:
            yield from ((name, Entry(*fields)) for name, fields in shard.index().items())

    def __getitem__(self, name: ImageKey) -> PhotoProposals:
        if not (found := self._locate(name)):
            raise KeyError(name)
        shard, entry = found
        boxes, scores = shard.proposals(entry)
        return PhotoProposals(name, boxes, scores, (entry.width, entry.height), usual_id(str(name)))

    def __contains__(self, name: object) -> bool:
        return self._locate(name) is not None

    def __iter__(self) -> Iterator[str]:
        return heapq.merge(*map(_names, self.shards))

    def __len__(self) -> int:
        return sum(shard.photos for shard in self.shards)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Store, (self.folder,)

    def __repr__(self) -> str:
        return f"<Store of {len(self):,} photos in {self.folder}>"


def verify_shards(shards: list[Shard]) -> None:
    """Read every shard, and refuse one that is damaged or repeats another's photo."""
    earlier: list[tuple[Shard, set[str]]] = []
    for shard in sorted(shards, key=lambda shard: shard.first):
        index = shard.index()
        shard.blocks(Entry(*fields) for fields in index.values())  # checks their checksums
        names = set(index)
        earlier = [(other, held) for other, held in earlier if other.last >= shard.first]
        for other, held in earlier:
            if twice := names & held:
                older, newer = sorted([other.path, shard.path])
                raise _foreign_shard(newer, f"{older.name} also holds {min(twice)}")
        earlier.append((shard, names))


def _foreign_shard(path: Path, reason: str) -> FileError:
    return FileError(f"{path}: is a stray shard ({reason}): move it out of the store")


def _overlapping(shards: list[Shard]) -> list[list[Shard]]:
    """Split the sorted names at each shard's first name, and list the shards in each interval.

    One run's shards hold separate ranges of names, but those of later runs overlap them.
    """
    intervals: list[list[Shard]] = [[]]
    for shard in sorted(shards, key=lambda shard: shard.first):
        intervals.append(
            [shard, *(earlier for earlier in intervals[-1] if earlier.last >= shard.first)]
        )
    return intervals


def _names(shard: Shard) -> Iterator[str]:
    yield shard.first  # from the header, so that a merge reads each index only on reaching it
    yield from list(shard.index())[1:]
