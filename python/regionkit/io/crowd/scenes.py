"""Merged boxes image by image, as the formats of other tools hold them."""

import re
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit.consensus.columns import are_fractions
from regionkit.consensus.groups import Groups
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.details import Details
from regionkit.io.crowd.units import scales
from regionkit.io.images import PHOTO_SUFFIXES

# These formats give every box a label.
UNLABELLED = "object"
DESCRIPTION = "Consensus boxes from regionkit"
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Scene(NamedTuple):
    """One image, which may have no box."""

    name: str
    details: dict[str, Any]
    rows: list[int]  # of its boxes

    @property
    def file_name(self) -> str:
        """Its name or, if that has no extension, its photo's."""
        has_extension = self.name.lower().endswith(PHOTO_SUFFIXES)
        return self.name if has_extension else self.details.get("photo", self.name)

    @property
    def size(self) -> dict[str, Any]:
        """Its width and height, if they are known."""
        return {side: self.details[side] for side in ("width", "height") if self.details.get(side)}


class Scenes:
    """A consensus, with the images, sizes and labels of its `source`. `tool` names the format."""

    def __init__(self, groups: Groups, source: Crowd | None, tool: str) -> None:
        self.groups, self._tool = groups, tool
        self._images = Ids.of(list(map(str, groups.images.tolist())), "images")
        self.labels = [UNLABELLED if x is None else str(x) for x in groups.labels.tolist()]
        self._details: Details = {name: {} for name in self._images.names}
        self.classes: Details = {name: {} for name in self.labels}
        self._are_fractions = are_fractions(groups.boxes if source is None else source.boxes)
        if source is not None:
            self._details |= {name: {} for name in source.image_names} | source.image_details
            self.classes |= source.label_details
        scenes = {name: Scene(name, self._details[name], []) for name in sorted(self._details)}
        for row, name in enumerate(self._images.values().tolist()):
            scenes[name].rows.append(row)
        self.images = list(scenes.values())

    def scales(self) -> Array:
        """Return the width, height, width and height of each box's image."""
        return scales(self._images, self._details, self._tool)

    def pixels(self) -> Array:
        """Return the boxes in pixels."""
        return self.groups.boxes * self.scales() if self._are_fractions else self.groups.boxes

    def fractions(self) -> Array:
        """Return the boxes as shares of their images' sizes."""
        return self.groups.boxes if self._are_fractions else self.groups.boxes / self.scales()

    def check_inside(self) -> None:
        """Refuse a box that has no part in its image, as when the sizes are another photo's."""
        inside = self.fractions().clip(0, 1)
        if len(outside := np.flatnonzero((inside[:, 2:] <= inside[:, :2]).any(axis=1))):
            raise InputError(
                f"the box {self.groups.boxes[outside[0]].round(2).tolist()} lies outside "
                f"{self.groups.images[outside[0]]}. Were the boxes drawn at another size, or "
                "on photos as they are stored (--ignore-exif)?"
            )

    def check_text(self) -> None:
        """Refuse names that XML or a list of lines cannot hold."""
        for name in *self.classes, *(scene.file_name for scene in self.images):
            if _CONTROL.search(name):
                raise InputError(f"{self._tool} cannot hold the control character in {name!r}")


def decimal(number: float, digits: int = 6) -> str:
    """Write a number with no exponent, and a whole one with no point."""
    return f"{number:z.{digits}f}".rstrip("0").rstrip(".")


def add_texts(parent: ElementTree.Element, **texts: object) -> None:
    """Give an element a child for each text."""
    for tag, text in texts.items():
        ElementTree.SubElement(parent, tag).text = str(text)


def xml_bytes(root: ElementTree.Element) -> bytes:
    """Return an indented document in UTF-8."""
    ElementTree.indent(root)
    return f"{ElementTree.tostring(root, 'unicode')}\n".encode()
