"""Adding to a store, in steps that each leave it readable."""

import json
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike, blaming, writing
from regionkit.proposals.formats.shards import Entry, write_shard
from regionkit.proposals.formats.store import FORMAT, MANIFEST, VERSION, Store, verify_shards

# A shard is written on reaching any of these. They bound memory, and the work that a kill loses.
SHARD_PHOTOS = 1000
SHARD_BYTES = 16 * 2**20
SHARD_SECONDS = 30


@contextmanager
def claim_store(folder: PathLike, settings: dict[str, Any]) -> Iterator[Store]:
    """Open a store with these settings, or make one, and lock it against other writers."""
    folder = Path(folder)
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MANIFEST).exists() and any(folder.glob("[!.]*")):
            raise InputError("holds other files, but a new store needs an empty folder")
    with _locked(folder):
        if not (folder / MANIFEST).exists():
            write_manifest(folder, settings)
        store = Store(folder)
        if differences := [
            f"{key} is {store.settings.get(key)!r} there and {settings.get(key)!r} here"
            for key in store.settings | settings
            if store.settings.get(key) != settings.get(key)
        ]:
            raise FileError(
                f"{folder}: was made with other settings: {'; '.join(differences)}. It can still "
                "be read, but other boxes need a new store"
            )
        verify_shards(store.shards)
        yield store


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock out other processes, and other threads too."""
    import filelock  # slow to import

    lock = filelock.FileLock(folder / ".lock", blocking=False)
    with blaming(folder):
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise InputError("another run is writing to this store") from error
    try:
        yield
    finally:
        lock.release()


def write_manifest(
    folder: Path,
    settings: dict[str, Any],
    photos: int | None = None,
    failures: dict[str, str] | None = None,
) -> None:
    """Write the manifest; `photos` is None until a run has finished."""
    content = {"format": FORMAT, "version": VERSION, "settings": settings}
    content |= {"photos": photos, "failures": failures or {}}
    with writing(folder / MANIFEST) as file:
        file.write(f"{json.dumps(content, indent=2)}\n".encode())


def remove_photos(store: Store, names: Collection[str]) -> None:
    """Rewrite, or delete, the shards that hold any of these photos."""
    for shard in store.shards if names else ():
        entries = {name: Entry(*row) for name, row in shard.index().items() if name not in names}
        if not entries:
            shard.path.unlink()
        elif len(entries) < shard.photos:
            kept = zip(entries, entries.values(), shard.blocks(entries.values()), strict=True)
            write_shard(shard.path, kept, store.fingerprint)


class ShardWriter:
    """Gathers photos into new shards. Call `flush` at the end, and after an interruption."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._start(max((int(shard.path.stem) + 1 for shard in store.shards), default=0))

    def add(self, name: str, entry: Entry, block: bytes) -> None:
        """Add a photo that the store does not have."""
        self._photos.append((name, entry, block))
        self._size += len(block)
        is_old = time.monotonic() - self._started >= SHARD_SECONDS
        if is_old or len(self._photos) >= SHARD_PHOTOS or self._size >= SHARD_BYTES:
            self.flush()

    def flush(self) -> None:
        """Write what has been gathered. If Ctrl-C cuts this short, it can be repeated."""
        if self._photos:
            path = self._store.folder / f"{self._number:06}.shard"
            write_shard(path, self._photos, self._store.fingerprint)
            self._start(self._number + 1)

    def _start(self, number: int) -> None:
        # Emptied first, so that a repeated flush cannot write the photos under a second number.
        self._photos: list[tuple[str, Entry, bytes]] = []
        self._number, self._size, self._started = number, 0, time.monotonic()
