"""How annotations, image lists and proposal files refer to a photo."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import TypeAlias

from regionkit._checks import listing
from regionkit._errors import InputError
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

    A name with no partner is left out. Doubt about a partner is an error.
    """
    pairs: dict[str, str] = {}
    unpaired = defaultdict(list)
    for name in wanted:
        if name in present:
            pairs[name] = name
        else:
            unpaired[name.rpartition("/")[2]].append(name)
    taken = set(pairs)
    for other in present if unpaired else ():
        if not isinstance(other, str) or pairs.get(other) == other:
            continue
        for name in unpaired.get(other.rpartition("/")[2], ()):
            if name.endswith(f"/{other}") or other.endswith(f"/{name}"):
                if name in pairs or other in taken:
                    alike = listing(sorted({name, other, pairs.get(name, name)}))
                    raise InputError(f"cannot tell which image is meant among {alike} and the like")
                pairs[name] = other
                taken.add(other)
    return pairs
