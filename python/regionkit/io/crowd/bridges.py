"""Which names in two files mean one image or label: for people, gold, photos and COCO ids alike."""

from collections import Counter
from collections.abc import Callable, Sequence

from regionkit.io.crowd.details import Details
from regionkit.io.crowd.image_names import before_upload, folders_and_stems, plain_path
from regionkit.io.names import match_names, photo_name, usual_id


def same_images(theirs: Details, ours: Details) -> dict[str, str]:
    """Pair their images with ours, by ever looser likenesses, where only those two could pair."""
    pairs = by_id(theirs, ours)
    for likeness in _by(str), _by(photo_name), _by(plain_path), _by_ending, _by_stem:
        if len(pairs) in (len(theirs), len(ours)):
            break
        taken = set(pairs.values())
        for name, other in likeness(list(theirs), list(ours)).items():
            ids = {str(entry["id"]) for entry in (theirs[name], ours[other]) if "id" in entry}
            is_another = len(ids) == 2 and any(n.isdecimal() and n in ids for n in (name, other))
            if other not in taken and not is_another:  # the id 7 is not `7.jpg` with the id 3
                pairs.setdefault(name, other)
    return pairs


def by_id(theirs: Details, ours: Details) -> dict[str, str]:
    """Pair what has one COCO id, if one side knows it only by that, as a results file does."""
    named = {str(entry["id"]): name for name, entry in ours.items() if "id" in entry}
    ids = ((name, str(entry["id"])) for name, entry in theirs.items() if "id" in entry)
    return {name: named[key] for name, key in ids if key in named and key in (name, named[key])}


def _by(key: Callable[[str], str]) -> Callable[..., dict[str, str]]:
    def pair(*sides: list[str]) -> dict[str, str]:
        theirs, ours = (_unique(names, list(map(key, names))) for names in sides)
        return {name: ours[shared] for shared, name in theirs.items() if shared in ours}

    return pair


def _by_ending(*sides: list[str]) -> dict[str, str]:
    theirs, ours = (_unique(names, list(map(plain_path, before_upload(names)))) for names in sides)
    return {theirs[path]: ours[other] for path, other in match_names(theirs, ours).items()}


def _by_stem(theirs: list[str], ours: list[str]) -> dict[str, str]:
    stems = [str(usual_id(stem)) for stem in folders_and_stems(theirs + ours)[1]]
    named = _unique(ours, stems[len(theirs) :])
    return {n: named[s] for s, n in _unique(theirs, stems[: len(theirs)]).items() if s in named}


def _unique(names: Sequence[str], keys: Sequence[str]) -> dict[str, str]:
    """Map each key that only one name has to that name."""
    uses = Counter(keys)
    return {key: name for key, name in zip(keys, names, strict=True) if uses[key] == 1}
