"""Which photos a proposal run covers, in which order and under which ids."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES
from regionkit.io.names import ImageKey, match_names, usual_id
from regionkit.proposals.formats.annotations import read_image_list


def find_photos(images: PathLike) -> Mapping[str, str]:
    """Map names to paths, for a folder or for one photo."""
    if os.path.isfile(images):
        return {Path(images).stem: os.fspath(images)}
    return Folder(images, PHOTO_SUFFIXES)


class Selection(Collection[str]):
    """The names that a run covers, in order: all of `present`, or those in an image list."""

    def __init__(self, present: Collection[str], image_list: PathLike | None) -> None:
        self._names = present
        self._ids: dict[str, ImageKey] = {}
        self.category: int | str = 1
        if image_list is not None:
            if not (listed := read_image_list(image_list)):
                raise FileError(f"{image_list}: lists no images")
            with blaming(image_list):
                pairs = match_names(listed, present)
            if missing := [name for name in listed if name not in pairs]:
                raise FileError(f"{image_list}: lists photos that are absent: {listing(missing)}")
            self._names = self._ids = {pairs[name]: key for name, key in listed.items()}
            self.category = listed.category

    def id_of(self, name: str) -> ImageKey:
        """Return the id that detectron2 and COCO know a photo by."""
        return self._ids[name] if self._ids else usual_id(name)

    def check_ids(self) -> None:
        """Refuse COCO file names that occur in two folders, since they would share an id."""
        counts = Counter(str(self.id_of(name)) for name in self)  # detectron2 compares them as text
        if shared := [name for name in self if counts[str(self.id_of(name))] > 1]:
            raise InputError(f"photos would share a COCO image id: {listing(shared)}")

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
