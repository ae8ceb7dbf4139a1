"""Finding the datasets in a tree of folders, and pairing their files with each method's."""

import os
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from regionkit._base.checks import listing, one_of
from regionkit._run.pairing import Pairing
from regionkit._run.patterns import Patterns, namers
from regionkit.foreground.folder.methods import Predictions, find_methods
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
    given, truth = os.path.abspath(truth), os.fspath(truth)
    tree: dict[str, str] = {}
    # A pattern such as `GT/{name}.png` says where the truths are, so it needs the folder above.
    named = _first_folders(truth_pattern)
    if named.isdisjoint(subfolders(truth, beside_maps=True) if named else ()):
        truth = find_truths(truth, truth_folder)
        inner = (video_datasets if rules else inner_truths)(truth, truth_folder)
        for name, path in inner.items():
            tree[name] = os.path.dirname(path) if os.path.basename(path) in named else path
    truths = tree or {dataset_name(given): truth}
    if truth_folder and not any(_has_folder(root, truth_folder) for root in truths.values()):
        raise FileError(f"{truth}: no dataset in it has a folder {truth_folder}")
    contents = {*(tree or [os.path.basename(given), *subfolders(truth)])}
    contents |= _first_folders(pred_pattern)
    methods = find_methods(pred, truth, contents, bool(tree))
    select = partial(chosen_frames, trim=rules.trim if rules else Trim())
    if only is not None:
        truths = _chosen(truths, only)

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


def _first_folders(patterns: Patterns) -> set[str]:
    listed = [patterns] if isinstance(patterns, str) else patterns or ()
    return {pattern.partition("/")[0] for pattern in listed if "/" in pattern}


def _has_folder(root: str, name: str) -> bool:
    return name in map(os.path.basename, [root, *inner_truths(root, name).values()])


def _chosen(truths: dict[str, str], only: Iterable[str] | str) -> dict[str, str]:
    """A folder above datasets, such as `Easy` in `Easy/Unseen`, stands for them all."""
    chosen: dict[str, str] = {}
    for wanted in [only] if isinstance(only, str) else only:
        below = [name for name in truths if name.startswith(f"{wanted}/")]
        chosen |= {n: truths[n] for n in below or [one_of(wanted, "each of datasets", truths)]}
    return chosen
