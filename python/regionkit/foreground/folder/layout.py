"""Finding the methods and datasets in a tree of folders."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias

from regionkit._base.checks import listing, one_of
from regionkit._base.errors import InputError
from regionkit._run.methods import distinct_names
from regionkit._run.pairing import Pairing
from regionkit._run.patterns import Patterns, namers
from regionkit.foreground.folder.truth_folders import (
    dataset_name,
    find_truths,
    folder_named,
    inner_truths,
    subfolders,
    video_datasets,
)
from regionkit.foreground.folder.video_parts import pred_side, side, true_parts
from regionkit.foreground.folder.videos import Trim, VideoRules, chosen_frames
from regionkit.io.files import FileError, PathLike
from regionkit.io.grey_maps import MAP_SUFFIXES

# One folder, several, or folders by their method's name.
Predictions: TypeAlias = PathLike | Iterable[PathLike] | Mapping[str, PathLike]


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
    rules: VideoRules | None,
) -> list[PairedDataset]:
    """Pair up all the files, so that a missing one is reported before any work is done.

    With `rules`, folders of frames right under `truth` are one dataset's videos, and not datasets.
    """
    pred_namers = namers(pred_pattern, "pred_pattern", MAP_SUFFIXES)
    truth_namers = namers(truth_pattern, "truth_pattern", MAP_SUFFIXES)
    given, truth = os.path.abspath(truth), find_truths(os.fspath(truth), truth_folder)
    tree = (video_datasets if rules else inner_truths)(truth, truth_folder)
    truths = tree or {dataset_name(given): truth}
    if truth_folder and not any(_has_folder(root, truth_folder) for root in truths.values()):
        raise FileError(f"{truth}: no dataset in it has a folder {truth_folder}")
    contents = tree or [os.path.basename(given), *subfolders(truth)]
    methods = _find_methods(pred, truth, truths, contents, bool(tree))
    select = partial(chosen_frames, trim=rules.trim if rules else Trim())
    if only is not None:
        names = [only] if isinstance(only, str) else only
        truths = {one_of(name, "each of datasets", truths): truths[name] for name in names}

    datasets = []
    for name, root in truths.items():
        sides = {}
        videos = true_parts(root, truth_folder)
        for method, home in methods.items():
            if folder := folder_named(home, name) or (None if tree else home):
                sides[method] = pred_side(folder, pred_namers, videos)
            elif not allow_gaps:
                raise FileError(
                    f"{home}: has no folder for the dataset {name}: choose the datasets with "
                    "--datasets, or give --allow-gaps (allow_gaps=True). If those are the folders "
                    "of one dataset, name its truth with --truth-folder (truth_folder); if they "
                    "are videos, give --average (average)"
                )
        if sides:
            true_side = side(root, truth_namers, videos)
            pairing = Pairing(true_side, list(sides.values()), MAP_SUFFIXES, select=select)
            datasets.append(PairedDataset(name, list(sides), pairing))
    if unused := [name for name in methods if not any(name in d.methods for d in datasets)]:
        raise FileError(f"no predictions of {listing(unused)} for any dataset: {listing(truths)}")
    return datasets


def _has_folder(root: str, name: str) -> bool:
    return name in map(os.path.basename, [root, *inner_truths(root, name).values()])


def _find_methods(
    pred: Predictions,
    truth: PathLike,
    datasets: Iterable[str],
    contents: Iterable[str],
    is_tree: bool,
) -> dict[str, str]:
    """Find each method's folder. One that holds a folder named in `contents` is a method's own."""
    if isinstance(pred, Mapping):
        found = [(str(name), os.fspath(home)) for name, home in pred.items()]
    else:
        homes: list[str] = []
        for root in [pred] if isinstance(pred, str | os.PathLike) else pred:
            inner = subfolders(root, beside_maps=is_tree).values()
            beside_truth = [path for path in inner if not os.path.samefile(path, truth)]
            holds_truth = len(beside_truth) < len(inner)
            is_method = not holds_truth and any(folder_named(root, name) for name in contents)
            homes += [os.fspath(root)] if is_method or not inner else beside_truth
        found = list(zip(_method_names(homes, datasets) if homes else (), homes, strict=True))
    if not found:
        raise InputError("pred holds no folder of predictions")
    return dict(found)


def _method_names(folders: list[str], datasets: Iterable[str]) -> list[str]:
    """Name each method by as few of the last parts of its path as tell all of them apart."""
    above, names = zip(*(os.path.split(os.path.abspath(folder)) for folder in folders), strict=True)
    # In <method>/<dataset>, the method's name is the one above.
    is_dataset = len(set(names)) == 1 and names[0].casefold() in map(str.casefold, datasets)
    return distinct_names(above if is_dataset else folders)
