"""Which entry of a proposal file belongs to which annotated image."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, TypeAlias

from regionkit._base.errors import InputError
from regionkit.io.names import ImageKey, match_names, photo_name, usual_id
from regionkit.proposals.formats import PhotoProposals

PairBy: TypeAlias = Literal["name", "id"]
# One way to read a file: each image's name, and its key among the proposals.
Pairs: TypeAlias = dict[str, ImageKey]

_ADVICE = "pick images with --image-list, or give --pair-by id (image_list=, pair_by=)"


def match_images(
    chosen: Collection[str],
    ids: Mapping[str, ImageKey],
    proposals: Mapping[ImageKey, PhotoProposals],
    pair_by: PairBy | None,
) -> Pairs:
    """Find the key of each chosen image that has one. `ids` has every annotated image.

    The keys are all names or all ids. A file that could be read either way, with different
    results, is refused unless `pair_by` says which.
    """
    keys = {key: key for key in proposals}
    first = next(iter(proposals.values()), None)
    if pair_by == "id":
        pairs = _by_id(ids, {key: photo.id for key, photo in proposals.items()})
    else:
        # Unchosen images take part too, so that their entries are not given to other images.
        named = _by_name(dict.fromkeys([*chosen, *filter(keys.__contains__, ids)]), keys)
        pairs = named | _by_number(ids, keys, named, pair_by == "name")
        has_names = first is not None and first.size is not None  # only regionkit writes sizes
        if not (pair_by or has_names):
            pairs = _choose_reading(pairs, _by_id(ids, keys))
    owners: dict[ImageKey, str] = {}
    for name in filter(pairs.__contains__, chosen):
        if (owner := owners.setdefault(pairs[name], name)) != name:
            raise InputError(
                f"cannot tell whether {pairs[name]} means {owner} or {name}: {_ADVICE}"
            )
    return {name: key for key, name in owners.items()}


def _by_name(names: Collection[str], keys: Collection[ImageKey]) -> Pairs:
    """Pair names as they stand, and then with keys that still have their extension."""
    pairs = match_names(names, keys)
    taken, stems = set(pairs.values()), defaultdict(list)
    for key in keys if len(pairs) < len(names) else ():
        if isinstance(key, str) and key not in taken:
            stems[photo_name(key)].append(key)
    others = match_names((name for name in names if name not in pairs), stems)
    return {**pairs, **{name: _only(stems[stem]) for name, stem in others.items()}}


def _by_number(
    names: Collection[str], keys: Collection[ImageKey], paired: Pairs, are_names: bool
) -> Pairs:
    """Pair the other names by their number: spreadsheets drop zeros, and COCO its prefix too."""
    taken, numbers = set(paired.values()), defaultdict(list)
    for key in keys if len(paired) < len(names) else ():
        if key not in taken and "/" not in str(key):
            numbers[str(usual_id(photo_name(str(key))))].append(key)
    pairs = {}
    for name in names if numbers else ():
        own_id = usual_id(name)
        number = str(own_id).rpartition("/")[2].lstrip("0") or "0"
        if name not in paired and number.isdecimal() and number in numbers:
            key = _only(numbers[number])
            # An integer is an id, which stands for a name only in COCO's style.
            if are_names or isinstance(key, str) or isinstance(own_id, int):
                pairs[name] = key
    return pairs


def _by_id(ids: Mapping[str, ImageKey], id_of_key: Mapping[ImageKey, ImageKey]) -> Pairs:
    """Pair ids by their text, which is all that a table keeps of them."""
    texts = defaultdict(list)
    for key, id_ in id_of_key.items():
        texts[str(id_)].append(key)
    return {name: _only(texts[str(id_)]) for name, id_ in ids.items() if str(id_) in texts}


def _choose_reading(by_name: Pairs, by_id: Pairs) -> Pairs:
    """Choose between pairing by name and by id, or refuse if they conflict."""
    if by_id.items() <= by_name.items():
        return by_name
    # Integers are ids by their format, unless they could all be the numbers in COCO's names.
    are_ids = len(by_id) > len(by_name) and all(isinstance(key, int) for key in by_id.values())
    if are_ids or by_name.items() <= by_id.items():
        return by_id
    name, key = next(pair for pair in by_name.items() if pair not in by_id.items())
    other, other_key = next(pair for pair in by_id.items() if pair not in by_name.items())
    raise InputError(
        f"could call images by name ({key} is {name}) or by id ({other_key} is {other}): give "
        "--pair-by name or --pair-by id (pair_by=)"
    )


def _only(keys: Sequence[ImageKey]) -> ImageKey:
    if len(keys) > 1:
        raise InputError(f"cannot tell which image is meant by {keys[0]!r} and by {keys[1]!r}")
    return keys[0]
