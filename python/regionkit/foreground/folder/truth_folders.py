"""Finding the truths in a dataset as it is downloaded, among its photos and other maps."""

import os
import re
from pathlib import Path

from regionkit._base.checks import listing
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import find_files, visible_entries
from regionkit.io.grey_maps import MAP_SUFFIXES

# Folders beside the truths that are known to hold something else.
_PHOTOS = re.compile(r"(?:.*[\W_])?(?:images?|imgs?|im|rgb)", re.IGNORECASE)
_EXTRAS = re.compile(r"(?:.*[\W_])?(?:edges?|depths?|instances?)", re.IGNORECASE)
# The exact names, and looser ones such as DUTS-TE-Mask, which count only beside a folder of photos.
_TRUTHS = "gt|truth", r"(?:.*[\W_])?(?:gts?|(?:ground)?truths?|gt_object)(?:[\W_]masks?)?"
_MASKS = "masks?", r"(?:.*[\W_])?masks?"
# Names that say nothing about which dataset a folder holds.
_ANONYMOUS = re.compile(
    r"gts?|(?:ground[\W_]?)?truths?|gt_object|masks?|labels?|annotations?", re.IGNORECASE
)


def dataset_name(truth: PathLike) -> str:
    """Name a dataset after its folder: `SOD`, for both `SOD` and `SOD/gt`."""
    return dataset_folder(truth).name


def dataset_folder(truth: PathLike) -> Path:
    """Return the folder that a dataset is named after."""
    path = Path(os.path.abspath(truth))
    return path.parent if _ANONYMOUS.fullmatch(path.name) and path.parent.name else path


def inner_truths(root: str, named: str | None) -> dict[str, str]:
    """Return the folder of truths for each folder in `root`."""
    return {name: find_truths(path, named) for name, path in subfolders(root).items()}


def video_datasets(root: str, named: str | None) -> dict[str, str]:
    """Return the datasets of videos at any depth below `root`; none if it is one itself."""
    inner = inner_truths(root, named)
    if not any(map(subfolders, inner.values())):
        return {}
    found: dict[str, str] = {}
    for name, path in inner.items():
        deeper = video_datasets(path, named)
        found |= {f"{name}/{rest}": folder for rest, folder in deeper.items()} or {name: path}
    return found


def find_truths(dataset: str, named: str | None) -> str:
    """Look inside a dataset that keeps its truths in a folder beside its photos."""
    if named:
        return subfolders(dataset, beside_maps=True).get(named, dataset)
    inner = subfolders(dataset)
    has_photos = any(map(_PHOTOS.fullmatch, inner))
    truths, masks = (
        [name for name in inner if re.fullmatch(forms[has_photos], name, re.IGNORECASE)]
        for forms in (_TRUTHS, _MASKS)
    )
    if len(truths) == 1:
        return inner[truths[0]]
    if not (truths or masks):
        return dataset
    # A `mask` may well be the field of view, as in DRIVE, so it must be the only candidate.
    maps = [
        name
        for name, path in inner.items()
        if not (_PHOTOS.fullmatch(name) or _EXTRAS.fullmatch(name))
        and find_files(path, MAP_SUFFIXES)
    ]
    if len(maps) > 1:
        raise FileError(
            f"{dataset}: any of {listing(maps)} could hold the truth: name it with --truth-folder "
            "(truth_folder)"
        )
    return inner[(truths or masks)[0]]


def subfolders(root: PathLike, beside_maps: bool = False) -> dict[str, str]:
    """List the folders in `root` by name; none, unless asked, if it holds maps of its own."""
    found = {}
    with blaming(root):
        for entry in visible_entries(root):
            if entry.is_dir():
                found[entry.name] = entry.path
            elif not beside_maps and entry.name.lower().endswith(MAP_SUFFIXES):
                return {}
    return dict(sorted(found.items()))


def folder_named(root: PathLike, wanted: str) -> str | None:
    """Find a folder such as `Easy` or `Easy/Unseen` in `root`, in any letter case."""
    first, _, rest = wanted.partition("/")
    inner = subfolders(root, beside_maps=True)
    alike = (path for name, path in inner.items() if name.casefold() == first.casefold())
    found = inner.get(first) or next(alike, None)
    return folder_named(found, rest) if found and rest else found
