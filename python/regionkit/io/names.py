"""How annotations, image lists and proposal files refer to a photo."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import PurePosixPath
from typing import TypeAlias

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.images import PHOTO_SUFFIXES

# A name, or COCO's integer image id.
ImageKey: TypeAlias = str | int

_COCO_NAME = re.compile(r"(?:.*/)?(?:COCO_[a-z]+[0-9]{4}_)?([0-9]{12})")


def photo_name(file: str) -> str:
    """Name a photo as a `Folder` would: its path with `/`, less any photo extension."""
    path = PurePosixPath(file.replace("\\", "/"))
    return str(path.with_suffix("") if path.suffix.lower() in PHOTO_SUFFIXES else path)


def usual_id(name: str) -> ImageKey:
    """Return the id that a COCO file name spells out. Any other name is its own id, as in VOC."""
    match = _COCO_NAME.fullmatch(name)
    return int(match[1]) if match else name


def match_names(wanted: Iterable[str], present: Collection[ImageKey]) -> dict[str, str]:
    """Pair each wanted name with itself, or else with the one that differs by leading folders.

    A name with no partner is left out. A name that could have two partners is refused.
    """
    is_present = {name: name in present for name in wanted}
    pairs = {name: name for name in is_present if is_present[name]}
    if not (unpaired := dict.fromkeys(name for name in is_present if name not in pairs)):
        return pairs
    others = dict.fromkeys(key for key in present if isinstance(key, str) and key not in pairs)
    longer = ((end, other) for other in others for end in _endings(other) if end in unpaired)
    shorter = ((name, end) for name in unpaired for end in _endings(name) if end in others)
    owners: dict[str, str] = {}
    for name, other in chain(longer, shorter):
        partner, owner = pairs.setdefault(name, other), owners.setdefault(other, name)
        if (partner, owner) != (other, name):
            alike = listing(sorted({name, other, partner, owner}))
            raise InputError(f"cannot tell which image is meant among {alike} and the like")
    return pairs


def _endings(name: str) -> Iterator[str]:
    """Yield a name less its first folder, then less its first two, and so on."""
    while "/" in name:
        yield (name := name.partition("/")[2])
