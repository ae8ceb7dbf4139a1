"""DETReg's cache: a folder with a .npy file of float32 boxes for each photo."""

from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path, PureWindowsPath

import numpy as np

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, blaming, writing
from regionkit.io.folders import visible_entries
from regionkit.proposals.formats.record import PhotoProposals

# The files themselves look just like DETReg's own, which must not be replaced.
MARKER = ".regionkit-detreg"


def check_names(names: Collection[str]) -> None:
    """Refuse photos that DETReg would look up under one file name."""
    counts = Counter(map(_stem, names))
    if shared := [name for name in names if counts[_stem(name)] > 1 or not _stem(name)]:
        raise InputError(
            "DETReg knows a photo only by its file name up to the first dot, so it cannot tell "
            f"these apart: {listing(shared)}"
        )


def write(folder: PathLike, photos: Iterable[PhotoProposals]) -> None:
    """Write into a new or empty folder, or one that an earlier run wrote."""
    folder = Path(folder)
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MARKER).exists() and any(visible_entries(folder)):
            raise InputError("holds files that regionkit did not write: choose a new folder")
        (folder / MARKER).touch()
    for photo in photos:
        with writing(folder / f"{_stem(str(photo.name))}.npy") as file:
            np.save(file, photo.boxes.astype(np.float32))


def _stem(name: str) -> str:
    return PureWindowsPath(name).name.partition(".")[0]  # it splits at either kind of slash
