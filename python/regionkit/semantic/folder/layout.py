"""Finding a semantic dataset's truth files, and the prediction that goes with each."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._run.affixes import NO_PARTNER, pair_names
from regionkit._run.pairing import FileSet, Pairing
from regionkit._run.patterns import Namer, Patterns, namers
from regionkit.io.files import FileError, PathLike
from regionkit.io.folders import Folder, find_files, without_suffix
from regionkit.io.headers import ID_SPELLINGS, plain_name
from regionkit.io.lines import read_lines
from regionkit.io.masks import LOSSY_SUFFIXES, MASK_SUFFIXES
from regionkit.semantic.presets import Dataset, Ids

# Regular expressions for a file's name less its extension. The first group is the image's name.
_FRAME = r"([^_]+_\d+_\d+)"
_ANY_NAME = r"(?!.*_labelTrainIds$)(.+)"
_INSTANCES = rf"{_FRAME}_gt\w+_instanceIds"
_SPLIT_HEADERS = ("id", "name", *ID_SPELLINGS["image"].split())


class Layout(NamedTuple):
    """Where a standard dataset keeps its validation truth, and how its files are named."""

    subfolder: str  # the folder given may be any level of this path, or the one above it
    truths: tuple[tuple[Ids, str], ...] = (
        ("label", _ANY_NAME),
        ("train", r"(.+)_labelTrainIds"),
        ("train", _ANY_NAME),
    )
    prediction: str | None = None  # if its own toolkit says how to name one
    truth_names: str = "<image>.png"  # for messages


LAYOUTS: dict[Dataset, Layout] = {
    "voc": Layout("VOCdevkit/VOC2012/SegmentationClass"),
    "ade20k": Layout("ADEChallengeData2016/annotations/validation"),
    "cocostuff": Layout("annotations/val2017"),
    "cityscapes": Layout(
        "gtFine/val",
        (("label", rf"{_FRAME}_gt\w+_labelIds"), ("train", rf"{_FRAME}_gt\w+_labelTrainIds")),
        rf"(?:.*?_)??{_FRAME}.*",
        "<city>_<sequence>_<frame>_gtFine_labelIds.png, or _labelTrainIds.png",
    ),
}


class Files(NamedTuple):
    """One image's files."""

    name: str
    pred: str
    truth: str
    instances: str | None


class Images:
    """The images to score: every truth file, or those of a split. Each must have a prediction."""

    def __init__(
        self,
        pred: PathLike,
        truth: PathLike,
        dataset: Dataset | None,
        truth_ids: Ids | None,
        split: PathLike | Iterable[str] | None,
        pred_pattern: Patterns,
        truth_pattern: Patterns,
    ) -> None:
        self._instances: Folder | None = None
        self.truth_ids = truth_ids
        preds = FileSet.with_patterns(pred, namers(pred_pattern, "pred_pattern", MASK_SUFFIXES))
        truths = FileSet.with_patterns(truth, namers(truth_pattern, "truth_pattern", MASK_SUFFIXES))
        if dataset is not None:
            layout = LAYOUTS[dataset]
            self.truth_ids, truths = _find_truth(truths, layout, truth_ids)
            if layout.prediction and not preds.is_explicit:
                preds = FileSet(pred, [_namer(layout.prediction)])
        select = None if split is None else partial(_select, split)
        advice = "To score only some of the truth, give --split" if split is None else ""
        self.pairing = Pairing(truths, [preds], MASK_SUFFIXES, LOSSY_SUFFIXES, select, advice)

    def find_instances(self) -> bool:
        """Add Cityscapes' instance files, if there are any. Then every image must have one."""
        root, name_of = self.pairing.truths.root, _namer(_INSTANCES)
        if files := list(filter(name_of, find_files(root, MASK_SUFFIXES))):
            self._instances = Folder(root, MASK_SUFFIXES, name_of, files)
            frames = [_frame_of(paths[0]) for _, paths in self.pairing]
            self._instances.require(frames, "instance file")
        return bool(files)

    def __len__(self) -> int:
        return len(self.pairing)

    def __iter__(self) -> Iterator[Files]:
        for name, (truth, pred) in self.pairing:
            instances = self._instances[_frame_of(truth)] if self._instances else None
            yield Files(name, pred, truth, instances)


def _select(split: PathLike | Iterable[str], truths: Folder) -> list[int]:
    """Find the truths that a split lists, by their names or by those of any of their files."""
    lines = read_lines(split).values() if isinstance(split, str | os.PathLike) else split
    entries = [str(line).strip('"').replace("\\", "/") for line in lines]
    names = [without_suffix(e) if e.lower().endswith(MASK_SUFFIXES) else e for e in entries]
    if names and names[0] not in truths and plain_name(names[0]) in _SPLIT_HEADERS:
        del names[0]
    if not names:
        raise InputError("split lists no images")
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"split lists some images more than once: {listing(repeated)}")
    partners = pair_names(names, list(truths)).partners
    if missing := [name for name, at in zip(names, partners, strict=True) if at == NO_PARTNER]:
        raise FileError(
            f"{truths.root}: no truth for {len(missing)} of the images: {listing(missing)}. "
            f"Its files have names such as {listing(truths.files[:2])}"
        )
    return sorted(partners)


def _find_truth(given: FileSet, layout: Layout, wanted: Ids | None) -> tuple[Ids, FileSet]:
    levels = layout.subfolder.split("/")
    below = (os.path.join(given.root, *levels[first:]) for first in range(len(levels)))
    folder = next(filter(os.path.isdir, below), given.root)
    files = find_files(folder, MASK_SUFFIXES)
    files = [file for file in files if not given.is_explicit or any(n(file) for n in given.namers)]
    for ids, pattern in layout.truths:
        if wanted in (None, ids) and any(map(name_of := _namer(pattern), files)):
            return ids, given._replace(root=folder, namers=given.namers or [name_of])
    if given.is_explicit:
        return wanted or "label", given._replace(root=folder)
    kind = f"{wanted}-id " if wanted else ""
    raise FileError(
        f"{folder}: has no {kind}masks named like {layout.truth_names}. For other names, give "
        "--truth-pattern (truth_pattern)"
    )


def _namer(pattern: str) -> Namer:
    """Return a function from a file's path to the name that `pattern` finds in it, or ""."""
    fullmatch = re.compile(pattern, re.IGNORECASE).fullmatch

    def name_of(file: str) -> str:
        match = fullmatch(file, file.rfind("/") + 1, file.rfind("."))
        return match[1] if match else ""

    return name_of


_frame_of = _namer(rf"{_FRAME}.*")
