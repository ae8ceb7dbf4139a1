"""Finding the methods and datasets in a tree of folders."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from regionkit._base.checks import listing, one_of
from regionkit._base.errors import InputError
from regionkit._run.pairing import FileSet, Pairing
from regionkit._run.patterns import Patterns, namers
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import find_files, visible_entries
from regionkit.io.grey_maps import MAP_SUFFIXES

# One folder, several, or folders by their method's name.
Predictions: TypeAlias = PathLike | Iterable[PathLike] | Mapping[str, PathLike]
# Folders beside the truths that are known to hold something else.
_PHOTOS = re.compile(r"(?:.*[\W_])?(?:images?|imgs?|im|rgb)", re.IGNORECASE)
_EXTRAS = re.compile(r"(?:.*[\W_])?(?:edges?|depths?|instances?)", re.IGNORECASE)
# The exact names, and looser ones such as DUTS-TE-Mask, which count only beside a folder of photos.
_TRUTHS = "gt|truth", r"(?:.*[\W_])?(?:gts?|(?:ground)?truths?|gt_object)(?:[\W_]masks?)?"
_MASKS = "masks?", r"(?:.*[\W_])?masks?"


class PairedDataset(NamedTuple):
    """A dataset's truths, paired with the predictions of each of its methods."""

    name: str
    methods: list[str]
    pairing: Pairing


def find_datasets(
    pred: Predictions,
    truth: PathLike,
    only: Iterable[str] | str | None,
    allow_gaps: bool,
    pred_pattern: Patterns,
    truth_pattern: Patterns,
    truth_folder: str | None,
) -> list[PairedDataset]:
    """Pair up all the files, so that a missing one is reported before any work is done."""
    pred_namers = namers(pred_pattern, "pred_pattern", MAP_SUFFIXES)
    truth_namers = namers(truth_pattern, "truth_pattern", MAP_SUFFIXES)
    name = os.path.basename(os.path.abspath(truth))
    truth = _truth_folder(os.fspath(truth), truth_folder)
    tree = {name: _truth_folder(path, truth_folder) for name, path in _subfolders(truth).items()}
    truths = tree or {name: truth}
    if truth_folder and truth_folder not in map(os.path.basename, truths.values()):
        raise FileError(f"{truth}: no dataset in it has a folder {truth_folder}")
    methods = _find_methods(pred, truth, truths, bool(tree))
    if only is not None:
        names = [only] if isinstance(only, str) else only
        truths = {one_of(name, "each of datasets", truths): truths[name] for name in names}

    datasets = []
    for name, root in truths.items():
        sides = {}
        for method, home in methods.items():
            if folder := _dataset_folder(home, name) or (None if tree else home):
                sides[method] = FileSet.with_patterns(folder, pred_namers)
            elif not allow_gaps:
                raise FileError(
                    f"{home}: has no folder for the dataset {name}: choose the datasets with "
                    "--datasets, or give --allow-gaps (allow_gaps=True). If those are the folders "
                    "of one dataset, name its truth with --truth-folder (truth_folder)"
                )
        if sides:
            true_side = FileSet.with_patterns(root, truth_namers)
            pairing = Pairing(true_side, list(sides.values()), MAP_SUFFIXES)
            datasets.append(PairedDataset(name, list(sides), pairing))
    if unused := [name for name in methods if not any(name in d.methods for d in datasets)]:
        raise FileError(f"no predictions of {listing(unused)} for any dataset: {listing(truths)}")
    return datasets


def _truth_folder(dataset: str, named: str | None) -> str:
    """Look inside a dataset that keeps its truths in a folder beside its photos."""
    if named:
        return _subfolders(dataset, beside_maps=True).get(named, dataset)
    inner = _subfolders(dataset)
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
