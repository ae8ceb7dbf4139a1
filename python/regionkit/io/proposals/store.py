"""Reading a store: a folder of shards, and a manifest that says how they were made."""

import heapq
import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from regionkit._errors import InputError
from regionkit.io.documents import expecting
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.names import ImageKey, usual_id
from regionkit.io.proposals.record import PhotoProposals
from regionkit.io.proposals.shards import Entry, Shard, unpack

MANIFEST = "store.json"
FORMAT, VERSION = "regionkit proposals", 1


class Store(Mapping[ImageKey, PhotoProposals]):
    """Maps photo names, in sorted order, to proposals that are read when asked for.

    It keeps no file open, so it can be pickled, or used on both sides of a fork.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()  # it may be read after a change of folder
        manifest = self.folder / MANIFEST
        if not manifest.is_file():
            raise FileError(f"{folder}: is not a proposal store: there is no {MANIFEST} in it")
        with blaming(manifest), expecting("a store's manifest"):
            content = json.loads(manifest.read_bytes())
            if (content["format"], content["version"]) != (FORMAT, VERSION):
                found = f"{content['format']}, version {content['version']}"
                raise InputError(f"is in the format {found}; this release reads version {VERSION}")
            self.settings: dict[str, Any] = dict(content["settings"])
            self.failures: dict[str, str] = dict(content["failures"])
            promised = content["photos"]
        self.shards = [Shard(path) for path in sorted(self.folder.glob("[0-9]*.shard"))]
        self.is_complete: bool = promised == len(self)
        self._firsts = sorted(shard.first for shard in self.shards)
        self._reaching = _reaching(self.shards)
        # Enough indexes that looking up names in order reads each once.
        self._index = lru_cache(max(map(len, self._reaching)) + 2)(Shard.index)

    def _locate(self, name: object) -> tuple[Shard, Entry] | None:
        """Find the shard that holds a photo, and its entry there."""
        if isinstance(name, str):
            for shard in self._reaching[bisect_right(self._firsts, name)]:
                if name <= shard.last and (fields := self._index(shard).get(name)):
                    return shard, Entry(*fields)
        return None

    def entries(self) -> Iterator[tuple[str, Entry]]:
        """Yield every name with its entry, shard by shard."""
        for shard in self.shards:
            yield from ((name, Entry(*fields)) for name, fields in shard.index().items())

    def __getitem__(self, name: ImageKey) -> PhotoProposals:
        if not (found := self._locate(name)):
            raise KeyError(name)
        shard, entry = found
        boxes, scores = unpack(shard.block(entry))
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


def _reaching(shards: list[Shard]) -> list[list[Shard]]:
    """Cut the order of names at each shard's first; list the shards that reach into each piece.

    One run's shards hold separate ranges of names, but later runs add shards that lie across them.
    """
    pieces: list[list[Shard]] = [[]]
    for shard in sorted(shards, key=lambda shard: shard.first):
        pieces.append([shard, *(earlier for earlier in pieces[-1] if earlier.last >= shard.first)])
    return pieces


def _names(shard: Shard) -> Iterator[str]:
    yield shard.first  # from the header, so that a merge reads each index only on reaching it
    yield from list(shard.index())[1:]
