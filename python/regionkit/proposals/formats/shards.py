"""One file of a store. docs/proposal-files.md gives the layout."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, get_type_hints

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit.io.documents import parse_json
from regionkit.io.files import FileError, blaming, writing
from regionkit.io.limits import expansion_limit

ROW = np.dtype([("box", "<i4", 4), ("score", "<f4")])
MAX_HEADER_BYTES = 2**20


class Entry(NamedTuple):
    """What a shard's index says of one photo."""

    width: int
    height: int
    stamp: str  # the size and times of the photo's file
    digest: str  # a hash of that file's content
    start: int = 0  # the offset of the photo's block, from the end of the index
    length: int = 0
    crc: int = 0


_TYPES = tuple(get_type_hints(Entry).values())


def pack(boxes: Array, scores: Array) -> bytes:
    """Compress a photo's boxes and scores into a block."""
    rows = np.empty(len(boxes), ROW)
    rows["box"], rows["score"] = boxes, scores
    # Byte by byte, most columns barely vary.
    return zlib.compress(rows.view(np.uint8).reshape(-1, ROW.itemsize).T.tobytes(), 1)


def unpack(block: bytes) -> tuple[Array, Array]:
    """Undo `pack`."""
    columns = np.frombuffer(_inflate(block), np.uint8).reshape(ROW.itemsize, -1)
    rows = np.frombuffer(columns.T.tobytes(), ROW)
    return rows["box"].astype(np.int32), rows["score"].astype(np.float32)


def write_shard(path: Path, photos: Iterable[tuple[str, Entry, bytes]], fingerprint: str) -> None:
    """Write the names, entries and blocks of one or more photos, atomically."""
    index, blocks, start = {}, [], 0
    for name, entry, block in sorted(photos):
        index[name] = entry._replace(start=start, length=len(block), crc=zlib.crc32(block))
        blocks.append(block)
        start += len(block)
    packed = zlib.compress(json.dumps(index).encode())
    header = {"first": min(index), "last": max(index), "photos": len(index)}
    header |= {"index_bytes": len(packed), "block_bytes": start, "fingerprint": fingerprint}
    with writing(path) as file:
        file.writelines([f"{json.dumps(header)}\n".encode(), packed, *blocks])


class Shard:
    """A shard's header. The rest is read on demand, and no file is kept open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened(0) as file:
            header = parse_json(file.readline(MAX_HEADER_BYTES).decode())
            self.first, self.last = str(header["first"]), str(header["last"])
            self.fingerprint: str | None = header.get("fingerprint")  # of the store's settings
            self.photos, index_bytes, self._block_bytes = (
                whole_number(header[key], key, 1, 2**40)
                for key in ("photos", "index_bytes", "block_bytes")
            )
            self._index_at = file.tell()
            self._blocks_at = self._index_at + index_bytes
            if path.stat().st_size != self._blocks_at + self._block_bytes:
                raise InputError("wrong length")

    def index(self) -> dict[str, list[Any]]:
        """Read the fields of each photo's `Entry`, in name order."""
        with self._opened(self._index_at) as file:
            index = dict(parse_json(_inflate(file.read(self._blocks_at - self._index_at)).decode()))
            names = sorted(index)
            if (names[0], names[-1], len(names)) != (self.first, self.last, self.photos):
                raise InputError("its header and index disagree")
            if list(index) != names or {tuple(map(type, x)) for x in index.values()} != {_TYPES}:
                raise InputError("wrong index")
        return index

    def blocks(self, entries: Iterable[Entry]) -> list[bytes]:
        """Read photos' blocks, and check each against its checksum."""
        with self._opened(self._blocks_at) as file:
            return [self._read_block(file, entry) for entry in entries]

    def proposals(self, entry: Entry) -> tuple[Array, Array]:
        """Read one photo's boxes and scores."""
        with self._opened(self._blocks_at) as file:
            return unpack(self._read_block(file, entry))

    def _read_block(self, file: BinaryIO, entry: Entry) -> bytes:
        if not 0 <= entry.start < entry.start + entry.length <= self._block_bytes:
            raise InputError("wrong index")
        file.seek(self._blocks_at + entry.start)
        if zlib.crc32(block := file.read(entry.length)) != entry.crc:
            raise InputError("wrong checksum")
        return block

    @contextmanager
    def _opened(self, offset: int) -> Iterator[BinaryIO]:
        with blaming(self.path), self.path.open("rb") as file:
            try:
                file.seek(offset)
                yield file
            except (ValueError, LookupError, TypeError, zlib.error) as error:
                advice = "delete it, and propose again to make its photos' boxes anew"
                raise FileError(f"{self.path}: is damaged ({error}): {advice}") from error


def _inflate(packed: bytes) -> bytes:
    inflater, limit = zlib.decompressobj(), expansion_limit(len(packed))
    content = inflater.decompress(packed, limit)
    if not inflater.eof:
        raise InputError(f"a part is cut short, or expands past the limit of {limit:,} bytes")
    return content
