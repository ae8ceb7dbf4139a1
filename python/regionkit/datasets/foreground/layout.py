"""Telling from the folders which methods and datasets there are."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from regionkit._checks import listing, one_of
from regionkit._errors import InputError
from regionkit.datasets.pairing import paired_folders
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import Folder, visible_entries
from regionkit.io.grey_maps import MAP_SUFFIXES

# One folder, several, or folders by their method's name.
Predictions: TypeAlias = PathLike | Iterable[PathLike] | Mapping[str, PathLike]
TRUTH_FOLDERS = ("gt", "truth", "mask", "masks")
# A looser name, such as DUTS-TE-Mask, could be a dataset's: it needs a folder of photos beside it.
_TRUTHS = re.compile(r"(?:.*[\W_])?(?:gts?|(?:ground)?truths?|masks?|gt_object)", re.IGNORECASE)
_PHOTOS = re.compile(r"(?:.*[\W_])?(?:images?|imgs?|im|rgb)", re.IGNORECASE)


class Dataset(NamedTuple):
    """A folder of truths, and by method a folder with a prediction for each of them."""

    name: str
    truths: Folder
    methods: dict[str, Folder]


def find_datasets(
    pred: Predictions, truth: PathLike, only: Iterable[str] | str | None, allow_gaps: bool
) -> list[Dataset]:
    """Pair up all the files, so that a missing one is reported before any work is done."""
    name, truth = os.path.basename(os.path.abspath(truth)), _truth_folder(os.fspath(truth))
    tree = {name: _truth_folder(path) for name, path in _subfolders(truth).items()}
    truths = tree or {name: truth}
    methods = _find_methods(pred, truth, truths, bool(tree))
    if only is not None:
        names = [only] if isinstance(only, str) else only
        truths = {one_of(name, "each of datasets", truths): truths[name] for name in names}

    datasets = []
    for name, root in truths.items():
        roots = {}
        for method, home in methods.items():
            if folder := _dataset_folder(home, name) or (None if tree else home):
                roots[method] = folder
            elif not allow_gaps:
                raise FileError(
                    f"{home}: has no folder for the dataset {name}: choose the datasets with "
                    "--datasets, or give --allow-gaps (allow_gaps=True)"
                )
        true_maps, *preds = paired_folders(root, list(roots.values()), MAP_SUFFIXES)
        for maps in preds:
            maps.require(true_maps, "prediction")
        datasets.append(Dataset(name, true_maps, dict(zip(roots, preds, strict=True))))
    if idle := [name for name in methods if not any(name in d.methods for d in datasets)]:
        raise FileError(f"no predictions of {listing(idle)} for any dataset: {listing(truths)}")
    return datasets


def _truth_folder(dataset: str) -> str:
    """Look inside a dataset that keeps its truths in a folder beside its photos."""
    inner = _subfolders(dataset)
    names = [name for name in inner if name.lower() in TRUTH_FOLDERS]
    if not names and any(map(_PHOTOS.fullmatch, inner)):
        names = list(filter(_TRUTHS.fullmatch, inner))
    return inner[names[0]] if len(names) == 1 else dataset


def _find_methods(
    pred: Predictions, truth: PathLike, datasets: Iterable[str], is_tree: bool
) -> dict[str, str]:
    if isinstance(pred, Mapping):
        found = [(str(name), os.fspath(home)) for name, home in pred.items()]
    else:
        homes: list[str] = []
        for root in [pred] if isinstance(pred, str | os.PathLike) else pred:
            inner = _subfolders(root, beside_maps=is_tree).values()
            beside_truth = [path for path in inner if not os.path.samefile(path, truth)]
            holds_truth = len(beside_truth) < len(inner)
            is_method = not holds_truth and any(_dataset_folder(root, name) for name in datasets)
            homes += [os.fspath(root)] if is_method or not inner else beside_truth
        found = list(zip(_distinct_names(homes, datasets), homes, strict=True))
    if not found:
        raise InputError("pred holds no folder of predictions")
    return dict(found)


def _distinct_names(folders: list[str], datasets: Iterable[str]) -> list[str]:
    """Name each method by as few of the last parts of its path as tell all of them apart."""
    paths = [os.path.abspath(folder).split(os.sep) for folder in folders]
    # In <method>/<dataset>, the method's name is the one above.
    dataset_names = {name.casefold() for name in datasets}
    if len({path[-1] for path in paths}) == 1 and paths[0][-1].casefold() in dataset_names:
        paths = [path[:-1] for path in paths]
    for parts in range(1, max(map(len, paths), default=1) + 1):
        names = ["/".join(path[-parts:]) for path in paths]
        if len(set(names)) == len(names):
            return names
    raise InputError(f"pred names a folder twice: {listing(folders)}")


def _dataset_folder(home: PathLike, dataset: str) -> str | None:
    """Find a method's folder for a dataset, in any letter case."""
    inner = _subfolders(home, beside_maps=True)
    alike = (path for name, path in inner.items() if name.casefold() == dataset.casefold())
    return inner.get(dataset) or next(alike, None)


def _subfolders(root: PathLike, beside_maps: bool = False) -> dict[str, str]:
    """List the folders in `root` by name; none, unless asked, if it holds maps of its own."""
    found = {}
    with blaming(root):
        for entry in visible_entries(root):
            if entry.is_dir():
                found[entry.name] = entry.path
            elif not beside_maps and entry.name.lower().endswith(MAP_SUFFIXES):
                return {}
    return dict(sorted(found.items()))
