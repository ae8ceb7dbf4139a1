"""Finding a semantic dataset's truth files, and the prediction that goes with each."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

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
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.presets import IdKind, Preset

_SPLIT_HEADERS = ("id", "name", *ID_SPELLINGS["image"].split())


class Images:
    """The images to score: every truth file, or those of a split. Each must have a prediction."""

    def __init__(
        self,
        pred: PathLike,
        truth: PathLike,
        preset: Preset | None,
        truth_ids: IdKind | None,
        split: PathLike | Iterable[str] | None,
        pred_pattern: Patterns,
        truth_pattern: Patterns,
    ) -> None:
        self.truth_ids = truth_ids
        self._instances: Callable[[str], str] | None = None
        preds = FileSet.with_patterns(pred, namers(pred_pattern, "pred_pattern", MASK_SUFFIXES))
        truths = FileSet.with_patterns(truth, namers(truth_pattern, "truth_pattern", MASK_SUFFIXES))
        if preset:
            self.truth_ids, truths = _find_truth(truths, preset, truth_ids)
            if preset.pred_files and not preds.is_explicit:
                preds = FileSet(pred, [_namer(preset.pred_files)])
        select = None if split is None else partial(_select, split)
        advice = "To score only some of the truth, give --split" if split is None else ""
        self.pairing = Pairing(truths, [preds], MASK_SUFFIXES, LOSSY_SUFFIXES, select, advice)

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

    def __iter__(self) -> Iterator[ImageFiles]:
        for name, (truth, pred) in self.pairing:
            yield ImageFiles(name, pred, truth, self._instances(truth) if self._instances else "")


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


def _find_truth(given: FileSet, preset: Preset, wanted: IdKind | None) -> tuple[IdKind, FileSet]:
    levels = preset.subfolder.split("/")
    below = (os.path.join(given.root, *levels[first:]) for first in range(len(levels)))
    folder = next(filter(os.path.isdir, below), given.root)
    files = find_files(folder, MASK_SUFFIXES)
    files = [file for file in files if not given.is_explicit or any(n(file) for n in given.namers)]
    for ids, pattern in preset.truth_files:
        if wanted in (None, ids) and any(map(name_of := _namer(pattern), files)):
            return ids, given._replace(root=folder, namers=given.namers or [name_of])
    if given.is_explicit:
        return wanted or "label", given._replace(root=folder)
    kind = f"{wanted}-id " if wanted else ""
    raise FileError(
        f"{folder}: has no {kind}masks named like {preset.truth_example}. For other names, give "
        "--truth-pattern (truth_pattern)"
    )


def _namer(pattern: str) -> Namer:
    """Return a function from a file's path to the name that `pattern` finds in it, or ""."""
    fullmatch = re.compile(pattern, re.IGNORECASE).fullmatch

    def name_of(file: str) -> str:
        match = fullmatch(file, file.rfind("/") + 1, file.rfind("."))
        return match[1] if match else ""

    return name_of
