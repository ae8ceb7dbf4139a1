"""Finding a semantic dataset's truth files, and the prediction that goes with each."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from glob import glob

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._run.affixes import NO_PARTNER, pair_names
from regionkit._run.pairing import FileSet, Pairing
from regionkit._run.patterns import Namer, Patterns, namers
from regionkit.io import nrrd
from regionkit.io.files import FileError, PathLike
from regionkit.io.folders import Folder, find_files, without_suffix
from regionkit.io.headers import ID_SPELLINGS, plain_name
from regionkit.io.lines import read_lines
from regionkit.io.masks import LOSSY_SUFFIXES, MASK_SUFFIXES
from regionkit.io.segments import read_segments
from regionkit.semantic.folder.coco_truth import CocoTruth
from regionkit.semantic.folder.dataset_truth import MAT_SUFFIX
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.presets import IdKind, Preset

_SPLIT_HEADERS = ("id", "name", *ID_SPELLINGS["image"].split())
_LISTED_SUFFIXES = (*MASK_SUFFIXES, MAT_SUFFIX)


class Images:
    """The images to score: every truth, or those of a split. Each folder must have them all."""

    def __init__(
        self,
        folders: Sequence[PathLike],
        truth: PathLike | CocoTruth,
        preset: Preset | None,
        truth_ids: IdKind | None,
        split: PathLike | Iterable[str] | None,
        pred_pattern: Patterns,
        truth_pattern: Patterns,
    ) -> None:
        self.truth_ids = truth_ids
        self._instances: Callable[[str], str] | None = None
        suffixes = (*MASK_SUFFIXES, MAT_SUFFIX) if preset and preset.mat_ids else MASK_SUFFIXES
        pred_namers = namers(pred_pattern, "pred_pattern", MASK_SUFFIXES)
        preds = [FileSet.with_patterns(folder, pred_namers) for folder in folders]
        self._coco = truth if isinstance(truth, CocoTruth) else None
        root, files = (truth.path, truth.files) if isinstance(truth, CocoTruth) else (truth, None)
        truths = FileSet.with_patterns(root, namers(truth_pattern, "truth_pattern", suffixes))
        truths = truths._replace(files=files)
        select = None if split is None else partial(_select, split)
        if preset:
            self.truth_ids, truths = _find_truth(truths, preset, truth_ids, suffixes)
            if preset.pred_files and not pred_namers:
                preds = [FileSet(folder, [_namer(preset.pred_files)]) for folder in folders]
            if preset.test_images and split is None:
                select = partial(_test_images, preset.test_images)
        advice = "To score only some of the truth, give --split" if split is None else ""
        self.pairing = Pairing(truths, preds, suffixes, LOSSY_SUFFIXES, select, advice)
        if not self._coco:
            _refuse_renumbered_segments(self.pairing)

    def find_instances(self, preset: Preset) -> bool:
        """Add the dataset's instance files, if there are any. Then every image must have one."""
        root, name_of = self.pairing.truths.root, _namer(preset.instance_files)
        if files := list(filter(name_of, find_files(root, MASK_SUFFIXES))):
            found, image_of = Folder(root, MASK_SUFFIXES, name_of, files), _namer(preset.pred_files)
            found.require([image_of(paths[0]) for _, paths in self.pairing], "instance file")
            self._instances = lambda truth: found[image_of(truth)]
        return bool(files)

    def __len__(self) -> int:
        return len(self.pairing)

    def __iter__(self) -> Iterator[list[ImageFiles]]:
        """Yield, for each truth, its files with those of each prediction folder in turn."""
        for name, (truth, *preds) in self.pairing:
            instances = self._instances(truth) if self._instances else ""
            drawing = self._coco.drawing(truth) if self._coco else None
            yield [ImageFiles(name, pred, truth, instances, drawing) for pred in preds]


def _refuse_renumbered_segments(pairing: Pairing) -> None:
    """3D Slicer numbers each file's segments afresh, so one class could be several organs."""
    if not any(file.lower().endswith(nrrd.SUFFIXES) for file in pairing.truths.files):
        return
    seen: dict[str, tuple[int, str]] = {}
    for _, (path, *_) in pairing:
        for label, segment in read_segments(path).items():
            first, other = seen.setdefault(segment.key, (label, path))
            if segment.key and first != label and other != path:
                raise FileError(
                    f"{path}: has {segment.name!r} as label {label}, but {other} as {first}. "
                    "Export the truth from 3D Slicer as labelmaps, all with one colour table"
                )


def _test_images(names: Sequence[str], truths: Folder) -> Sequence[int]:
    """Find a dataset's test images. A folder that lacks any of them is some other split."""
    found = [at for at, name in enumerate(truths) if name.rpartition("/")[2] in names]
    return found if len(found) == len(names) else range(len(truths))


def _select(split: PathLike | Iterable[str], truths: Folder) -> Sequence[int]:
    """Find the truths that a split lists, by their names or by those of any of their files."""
    lines = read_lines(split).values() if isinstance(split, str | os.PathLike) else split
    entries = [str(line).strip('"').replace("\\", "/") for line in lines]
    names = [without_suffix(e) if e.lower().endswith(_LISTED_SUFFIXES) else e for e in entries]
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


def _find_truth(
    given: FileSet, preset: Preset, wanted: IdKind | None, suffixes: tuple[str, ...]
) -> tuple[IdKind, FileSet]:
    root, folders = _truth_folders(os.fspath(given.root), preset.subfolders)
    own = [partial(_within, folders, name_of) for name_of in given.namers]
    files = [] if os.path.isfile(root) else find_files(root, suffixes)
    files = [file for file in files if not own or any(name_of(file) for name_of in own)]
    for ids, pattern in preset.truth_files:
        name_of = partial(_within, folders, _namer(pattern))
        if wanted in (None, ids) and any(map(name_of, files)):
            return ids, given._replace(root=root, namers=own or [name_of])
    if given.is_explicit:
        return wanted or "label", given._replace(root=root, namers=own)
    kind = f"{wanted}-id " if wanted else ""
    sentences = [
        f"{root}: has no {kind}masks named like {preset.truth_example}",
        preset.advice,
        "For other names, give --truth-pattern (truth_pattern)",
    ]
    raise FileError(". ".join(filter(None, sentences)))


def _truth_folders(given: str, subfolders: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """Return the folder that holds all the truth, and how the paths of its files start.

    `given` may be any level of a subfolder's path, or the one above.
    """
    for subfolder in subfolders:
        levels = subfolder.split("/")
        for first in range(len(levels)):
            above, star, below = "/".join(levels[first:]).partition("*")
            root = os.path.join(given, *filter(None, above.split("/")))
            if not star and os.path.isdir(root):
                return root, ("",)
            if star and (found := glob(f"*{below}/", root_dir=root)):
                return root, tuple(path.replace(os.sep, "/") for path in found)
    return given, ("",)


def _within(folders: tuple[str, ...], name_of: Namer, file: str) -> str:
    return name_of(file) if file.startswith(folders) else ""


def _namer(pattern: str) -> Namer:
    """Return a function from a file's path to the name that `pattern` finds in it, or ""."""
    fullmatch = re.compile(pattern, re.IGNORECASE).fullmatch

    def name_of(file: str) -> str:
        match = fullmatch(file, file.rfind("/") + 1, file.rfind("."))
        return match[1] if match else ""

    return name_of
