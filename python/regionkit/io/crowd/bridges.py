"""One image or label under two tools' names: with or without an extension, or as a COCO id."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from regionkit.io.crowd.image_names import folders_and_stems


def by_stem(theirs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """Pair names that differ in folders, extension or upload, where only those two could pair."""
    others = sorted(set(theirs).difference(ours))
    stems = folders_and_stems([*ours, *others])[1]
    our_stems, other_stems = stems[: len(ours)], stems[len(ours) :]
    uses = Counter(our_stems) + Counter(folders_and_stems(theirs)[1])
    named = dict(zip(our_stems, ours, strict=True))
    pairs = zip(others, other_stems, strict=True)
    return {name: named[stem] for name, stem in pairs if stem in named and uses[stem] == 2}


def by_id(
    theirs: Mapping[str, Mapping[str, Any]], ours: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """Pair what has one COCO id, if one side knows it only by that, as a results file does."""
    named = {str(entry["id"]): name for name, entry in ours.items() if "id" in entry}
    ids = ((name, str(entry["id"])) for name, entry in theirs.items() if "id" in entry)
    return {name: named[key] for name, key in ids if key in named and key in (name, named[key])}
