"""The names that 3D Slicer gives a file's labels. It numbers them as each person adds them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, blaming, decoding

_FIELD = re.compile(r"Segment(\d+)_(Name|Color|LabelValue|Layer):=(.*)")
_UNNAMED = re.compile(r"segment[ _]?\d*")
MAX_LABEL = 65_535


class Segment(NamedTuple):
    """A label's name and colour, as the header spells them."""

    name: str
    colour: str = ""

    @property
    def key(self) -> str:
        """What names are compared by. It is empty for one that Slicer made up, as `Segment_1`."""
        key = self.name.casefold()
        return "" if _UNNAMED.fullmatch(key) else re.sub(r"[\s_-]+", " ", key)


Segments: TypeAlias = Mapping[int, Segment]  # by label


def read_segments(path: PathLike) -> Segments:
    """Read a NRRD file's segments; other files have none. pynrrd would drop all but ASCII."""
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    with blaming(path), decoding(), open(path, "rb") as file:
        for line in takewhile(bytes.strip, file if file.read(4) == b"NRRD" else ()):
            if match := _FIELD.match(line.decode(errors="replace")):
                fields[match[1]][match[2]] = match[3].strip()
        if len({own.get("Layer", number) for number, own in fields.items()}) > 1:
            raise InputError(
                "has segments in several layers, which may overlap, but a voxel takes one label: "
                "export it from 3D Slicer as a labelmap"
            )
        segments = {
            int(own.get("LabelValue", 1)): Segment(own.get("Name", ""), own.get("Color", ""))
            for own in fields.values()
        }
        if not all(0 <= label <= MAX_LABEL for label in segments):
            raise InputError(f"has a segment whose label is not from 0 to {MAX_LABEL:,}")
    return segments


def with_segments(nrrd: bytes, segments: Segments) -> bytes:
    """Add segments to the header of a NRRD file that has none."""
    lines = []
    for at, (label, (name, colour)) in enumerate(sorted(segments.items())):
        fields = {"ID": f"Segment_{label}", "Name": name, "Color": colour}
        fields |= {"LabelValue": str(label), "Layer": "0"}
        lines += [f"\nSegment{at}_{key}:={value}" for key, value in fields.items() if value]
    header, end, voxels = nrrd.partition(b"\n\n")
    return header + "".join(lines).encode() + end + voxels


def numbered_like(labels: Array, own: Segments, other: Segments) -> Array:
    """Give each segment the label that its name has in `other`. The rest keep theirs."""
    known = {segment.key: label for label, segment in other.items() if segment.key}
    new = {
        label: label if other.get(label, Segment("")).key == s.key else known.get(s.key, label)
        for label, s in own.items()
    }
    taken = {label: own[old] for old, label in new.items() if label != old}
    for label, segment in own.items():
        if new[label] == label and label in taken and taken[label].key != segment.key:
            raise InputError(
                f"numbers its segments otherwise than its truth, which has no {segment.name!r}: "
                "give the segments the same names in both"
            )
    return renumbered(labels, new)


def renumbered(labels: Array, new: Mapping[int, int]) -> Array:
    """Return labels with some values changed, in the same order in memory."""
    if not (changes := {old: label for old, label in new.items() if label != old}):
        return labels
    result = labels.astype(np.result_type(labels, np.min_scalar_type(max(changes.values()))))
    for old, label in changes.items():
        result[labels == old] = label
    return result
