"""Finding a semantic dataset's truth files, and the prediction that goes with each."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from regionkit._checks import listing
from regionkit._errors import InputError
from regionkit.datasets.pairing import bare_name, paired_folders
from regionkit.io.files import FileError, PathLike
from regionkit.io.folders import Folder, without_suffix
from regionkit.io.headers import ID_SPELLINGS, plain_name
from regionkit.io.lines import read_lines
from regionkit.io.masks import MASK_SUFFIXES
from regionkit.semantic.presets import Dataset, Ids

# Patterns for a file's name less its extension. The first group is the image's name.
_FRAME = r"([^_]+_\d+_\d+)"
_ANY_NAME = r"(?!.*_labelTrainIds$)(.+?)(?:_pred|_prediction)?"


class Layout(NamedTuple):
    """Where a standard dataset keeps its validation truth, and how its files are named."""

    subfolder: str  # the folder given may be any level of this path, or the one above it
    truths: tuple[tuple[Ids, str], ...] = (
        ("label", _ANY_NAME),
        ("train", r"(.+)_labelTrainIds"),
        ("train", _ANY_NAME),
    )
    prediction: str = r"(.+?)(?:_pred|_prediction|_labelTrainIds)?"
    truth_names: str = "<image>.png"  # for messages


LAYOUTS: dict[Dataset, Layout] = {
    "voc": Layout("VOCdevkit/VOC2012/SegmentationClass"),
    "ade20k": Layout("ADEChallengeData2016/annotations/validation"),
    "cocostuff": Layout("annotations/val2017"),
    "cityscapes": Layout(
        "gtFine/val",
        (("label", rf"{_FRAME}_gt\w+_labelIds"), ("train", rf"{_FRAME}_gt\w+_labelTrainIds")),
        rf"{_FRAME}.*",
        "<city>_<sequence>_<frame>_gtFine_labelIds.png, or _labelTrainIds.png",
    ),
}
_INSTANCES = rf"{_FRAME}_gt\w+_instanceIds"
_SPLIT_HEADERS = ("id", "name", *ID_SPELLINGS["image"].split())


class Files(NamedTuple):
    """One image's files."""

    name: str
    pred: str
    truth: str
    instances: str | None


class Pairing:
    """The images to score: every truth file, or those of a split. Each must have a prediction."""

    def __init__(
        self,
        pred: PathLike,
        truth: PathLike,
        dataset: Dataset | None,
        truth_ids: Ids | None,
        split: PathLike | Iterable[str] | None,
    ) -> None:
        self._instances: Folder | None = None
        self._namers: list[Callable[[str], str]]
        self.truth_ids = truth_ids
        if dataset is None:
            self._truth, self._pred = paired_folders(truth, [pred], MASK_SUFFIXES)
            self._namers = [without_suffix, bare_name]
        else:
            layout = LAYOUTS[dataset]
            self._namers = [_namer(layout.prediction)]
            self.truth_ids, self._truth = _find_truth(truth, layout, truth_ids)
            self._pred = Folder(pred, MASK_SUFFIXES, self._namers[0])

        self._names: Collection[str] = self._truth if split is None else self._select(split)
        try:
            self._pred.require(self._names, "prediction")
        except FileError as error:
            advice = ". To score only some of the truth, give --split" if split is None else ""
            raise FileError(f"{error}{advice}") from None
        paired = len(self._names) if split is None else sum(n in self._truth for n in self._pred)
        self.predictions_without_truth = len(self._pred) - paired

    def find_instances(self) -> bool:
        """Add Cityscapes' instance files, if there are any. Then every image must have one."""
        self._instances = _matching(self._truth.root, _INSTANCES)
        if self._instances:
            self._instances.require(self._names, "instance file")
        return bool(self._instances)

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[Files]:
        for name in self._names:
            instances = self._instances[name] if self._instances else None
            yield Files(name, self._pred[name], self._truth[name], instances)

    def _select(self, split: PathLike | Iterable[str]) -> list[str]:
        entries = read_lines(split).values() if isinstance(split, str | os.PathLike) else split
        names = list(map(self._listed_name, entries))
        if names and names[0] not in self._truth and plain_name(names[0]) in _SPLIT_HEADERS:
            del names[0]
        names.sort()
        if not names:
            raise InputError("split lists no images")
        if repeated := [name for name, times in Counter(names).items() if times > 1]:
            raise InputError(f"split lists some images more than once: {listing(repeated)}")
        self._truth.require(names, "truth")
        return names

    def _listed_name(self, entry: str) -> str:
        """Read a split's entry: an image's name, or the name or path of one of its files."""
        entry = str(entry).strip('"')
        files = f"{entry}.png", entry, entry.replace("\\", "/").rpartition("/")[2]
        names = (name_of(file) for name_of in self._namers for file in files)
        return next((name for name in names if name in self._truth), entry)


def _find_truth(root: PathLike, layout: Layout, wanted: Ids | None) -> tuple[Ids, Folder]:
    levels = layout.subfolder.split("/")
    below = (os.path.join(root, *levels[first:]) for first in range(len(levels)))
    folder = next(filter(os.path.isdir, below), root)
    for ids, pattern in layout.truths:
        if wanted in (None, ids) and (files := _matching(folder, pattern)):
            return ids, files
    kind = f"{wanted}-id " if wanted else ""
    raise FileError(f"{folder}: has no {kind}masks named like {layout.truth_names}")


def _matching(root: PathLike, pattern: str) -> Folder:
    return Folder(root, MASK_SUFFIXES, _namer(pattern), required=False)


def _namer(pattern: str) -> Callable[[str], str]:
    """Return a function from a file's path to the name that `pattern` finds in it, or ""."""
    fullmatch = re.compile(pattern, re.IGNORECASE).fullmatch

    def name_of(file: str) -> str:
        match = fullmatch(file, file.rfind("/") + 1, file.rfind("."))
        return match[1] if match else ""

    return name_of
