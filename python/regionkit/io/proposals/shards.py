"""One file of a store. docs/proposal-files.md gives the layout."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit.io.files import FileError, blaming, writing

ROW = np.dtype([("box", "<i4", 4), ("score", "<f4")])


class Entry(NamedTuple):
    """What a shard's index says of one photo."""

    width: int
    height: int
    stamp: str  # of the photo's file: its size and times
    digest: str  # of the file's content
    start: int = 0  # of its block, counted from the end of the index
    length: int = 0
    crc: int = 0


def pack(boxes: Array, scores: Array) -> bytes:
    """Compress a photo's boxes and scores into a block."""
    rows = np.empty(len(boxes), ROW)
    rows["box"], rows["score"] = boxes, scores
    # Byte by byte, most columns barely vary.
    return zlib.compress(rows.view(np.uint8).reshape(-1, ROW.itemsize).T.tobytes(), 1)


def unpack(block: bytes) -> tuple[Array, Array]:
    """Undo `pack`."""
    columns = np.frombuffer(zlib.decompress(block), np.uint8).reshape(ROW.itemsize, -1)
    rows = np.frombuffer(columns.T.tobytes(), ROW)
    return rows["box"].astype(np.int32), rows["score"].astype(np.float32)


def write_shard(path: Path, photos: Iterable[tuple[str, Entry, bytes]]) -> None:
    """Write the names, entries and blocks of one or more photos, atomically."""
    index, blocks, start = {}, [], 0
    for name, entry, block in sorted(photos):
        index[name] = entry._replace(start=start, length=len(block), crc=zlib.crc32(block))
        blocks.append(block)
        start += len(block)
    packed = zlib.compress(json.dumps(index).encode())
    header = {"first": min(index), "last": max(index), "photos": len(index)}
    header |= {"index_bytes": len(packed), "block_bytes": start}
    with writing(path) as file:
        file.writelines([f"{json.dumps(header)}\n".encode(), packed, *blocks])


class Shard:
    """A shard's header. The rest is read on demand, and no file is kept open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened(0) as file:
            header = json.loads(file.readline())
            self.first, self.last = str(header["first"]), str(header["last"])
            self.photos = int(header["photos"])
            self._index_at = file.tell()
            self._blocks_at = self._index_at + header["index_bytes"]
            if path.stat().st_size != self._blocks_at + header["block_bytes"]:
                raise InputError("wrong length")

    def index(self) -> dict[str, list[Any]]:
        """Read the fields of each photo's `Entry`, in name order."""
        with self._opened(self._index_at) as file:
            return dict(json.loads(zlib.decompress(file.read(self._blocks_at - self._index_at))))

    def block(self, entry: Entry) -> bytes:
        """Read one photo's block."""
        with self._opened(self._blocks_at + entry.start) as file:
            block = file.read(entry.length)
            if zlib.crc32(block) != entry.crc:
                raise InputError("wrong checksum")
        return block

    @contextmanager
    def _opened(self, offset: int) -> Iterator[BinaryIO]:
        with blaming(self.path), self.path.open("rb") as file:
            try:
                file.seek(offset)
                yield file
            except (ValueError, KeyError, TypeError, zlib.error) as error:
                advice = "delete it, and propose again to make its photos' boxes anew"
                raise FileError(f"{self.path}: is damaged ({error}): {advice}") from error
