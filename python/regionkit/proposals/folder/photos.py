"""Which photos a proposal run covers, in which order and under which ids."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES
from regionkit.io.names import ImageKey, match_names, usual_id
from regionkit.proposals.formats.annotations import read_image_list

_VOC_NAME = re.compile(r"(?:[0-9]{4}_)?[0-9]{1,14}")


def find_photos(images: PathLike) -> Mapping[str, str]:
    """Map names to paths, for a folder or for one photo."""
    if os.path.isfile(images):
        return {Path(images).stem: os.fspath(images)}
    return Folder(images, PHOTO_SUFFIXES)


def photo_paths(photos: PathLike, names: Collection[str]) -> dict[str, str]:
    """Map those of some annotated images' names that have a photo to its path."""
    files = find_photos(photos)
    with blaming(photos):
        return {name: files[file] for name, file in match_names(names, files).items()}


def size_mismatch(annotated: tuple[int, int] | None, photo: tuple[int, int]) -> str | None:
    """Explain why an annotation is not in its photo's pixels, if it is not."""
    if annotated is None or annotated == photo:
        return None
    found = "its photo is {}x{}".format(*photo)
    return explain_mismatch(annotated, found, photo == annotated[::-1])


def explain_mismatch(annotated: tuple[int, int], found: str, is_turned: bool) -> str:
    """Say what was found in place of the annotated size, and the likely cause."""
    cause = (
        "One is turned by its EXIF tag and the other is not: see `propose --ignore-exif`"
        if is_turned
        else "One of them may have been resized"
    )
    return f"is annotated at {annotated[0]}x{annotated[1]}, but {found}. {cause}"


class Selection:
    """The photos that a run covers, in order: all of `present`, or those in an image list."""

    def __init__(self, present: Mapping[str, Any], image_list: PathLike | None) -> None:
        self.present, self.image_list = present, image_list
        self.names: Collection[str] = present
        self._ids: dict[str, ImageKey] = {}
        self.category: int | str = 1
        if image_list is not None:
            listed = read_image_list(image_list)
            with blaming(image_list):
                pairs = match_names(listed, present)
            if missing := [name for name in listed if name not in pairs]:
                raise FileError(f"{image_list}: lists photos that are absent: {listing(missing)}")
            self.names = self._ids = {pairs[name]: key for name, key in listed.items()}
            self.category = listed.category

    def id_of(self, name: str) -> ImageKey:
        """Return the id that detectron2 and COCO know a photo by."""
        return self._ids[name] if self._ids else usual_id(name)

    def number_ids(self) -> None:
        """Give VOC's names the ids that PCL and wetectron use: 000005 is 5, and so on."""
        ids = {name: self.id_of(name) for name in self.names}
        for name, key in ids.items():
            if isinstance(key, str):
                if not _VOC_NAME.fullmatch(stem := key.rpartition("/")[2]):
                    raise InputError(
                        f"PCL and wetectron know a photo by a number, and {name} has none: give "
                        "the dataset's COCO JSON as --image-list (image_list=)"
                    )
                ids[name] = int(stem)
        self._ids = ids

    def check_ids(self) -> None:
        """Refuse COCO file names that occur in two folders, since they would share an id."""
        # detectron2 compares ids as text.
        counts = Counter(str(self.id_of(name)) for name in self.names)
        if shared := [name for name in self.names if counts[str(self.id_of(name))] > 1]:
            raise InputError(f"photos would share a COCO image id: {listing(shared)}")
