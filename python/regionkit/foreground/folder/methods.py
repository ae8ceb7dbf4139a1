"""Finding the methods in the folders of predictions, and naming them."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from regionkit._base.errors import InputError
from regionkit._run.methods import distinct_names
from regionkit.foreground.folder.truth_folders import dataset_folder, folder_named, subfolders
from regionkit.io.files import PathLike

# One folder, several, or folders by their method's name.
Predictions: TypeAlias = PathLike | Iterable[PathLike] | Mapping[str, PathLike]


def find_methods(
    pred: Predictions, truth: PathLike, contents: Collection[str], is_tree: bool
) -> dict[str, str]:
    """Find each method's folder. One that holds a folder named in `contents` is a method's own."""
    place = dataset_folder(truth)

    def holds_contents(folder: PathLike) -> bool:
        return any(folder_named(folder, name) for name in contents)

    def entered(folder: PathLike) -> str:
        return os.fspath(folder) if holds_contents(folder) else _part_for(place, folder)

    if isinstance(pred, Mapping):
        found = {str(name): entered(home) for name, home in pred.items()}
    else:
        homes: list[str] = []
        for root in map(entered, [pred] if isinstance(pred, str | os.PathLike) else pred):
            inner = subfolders(root, beside_maps=is_tree).values()
            beside_truth = [path for path in inner if not os.path.samefile(path, truth)]
            is_method = len(beside_truth) == len(inner) and holds_contents(root)
            homes += [root] if is_method or not inner else map(entered, beside_truth)
        names = distinct_names([_above(place, home) for home in homes])
        found = dict(zip(names, homes, strict=True))
    if not found:
        raise InputError("pred holds no folder of predictions")
    return found


def _part_for(place: Path, folder: PathLike) -> str:
    """For truths in `SUN-SEG/Easy/Unseen`, go into `Easy/Unseen` or `Unseen`, if there is one."""
    inner = {name.casefold() for name in subfolders(folder, beside_maps=True)}
    for at, name in enumerate(place.parts):
        found = name.casefold() in inner and folder_named(folder, "/".join(place.parts[at:]))
        if found and not os.path.samefile(found, place):
            return found
    return os.fspath(folder)


def _above(place: Path, home: str) -> Path:
    """In `ours/Easy/Unseen`, the method's name is above the folders that name the dataset."""
    path = Path(os.path.abspath(home))
    while path != place and path.parent.name and path.name.casefold() == place.name.casefold():
        path, place = path.parent, place.parent
    return path
