"""A crowd's work, as every reader returns it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.ids import MISSING, Ids, concatenated
from regionkit.consensus import Consensus, aggregate_boxes
from regionkit.io.crowd.image_names import folders_and_stems

# What a file says of each image or label, by name, under COCO's keys.
Details: TypeAlias = dict[str, dict[str, Any]]
# The columns that hold each kind of id.
ID_FIELDS = {
    "images": ("images", "seen_images"),
    "annotators": ("annotators", "seen_annotators"),
    "labels": ("labels",),
}
# The columns that a crowd may lack, and the shape of a row. NaN stands for a row that has none.
_OPTIONAL = {"rotated": (4, 2), "image_sizes": (2,)}


@dataclass(frozen=True, eq=False)
class Crowd:
    """The arguments of `aggregate_boxes`. Ids are text; `np.asarray` turns a column into an array.

    Attributes
    ----------
    boxes
        (N, 4) corners. A shape that is no usable box has no area, and so counts as left out.
    images, annotators, labels
        An id for each box. `annotators` are all missing if the files name nobody.
    seen_images, seen_annotators
        Viewings, which may have left no box.
    image_details, label_details
        What the files say of each image or label, by name, under COCO's keys.
    rotated
        (N, 4, 2) corners of the rectangle that each box was put around, or None.
    image_sizes
        (N, 2) width and height of the image as each box was drawn on it, or None.

    Examples
    --------
    >>> from regionkit.io.crowd import read_crowd
    >>> read_crowd("crowd.csv").labels.names.tolist()
    ['ball', 'crate', 'tent']
    """

    boxes: Array
    images: Ids
    annotators: Ids
    labels: Ids
    seen_images: Ids
    seen_annotators: Ids
    image_details: Details = field(default_factory=dict)
    label_details: Details = field(default_factory=dict)
    rotated: Array | None = None
    image_sizes: Array | None = None

    @property
    def anonymous(self) -> bool:
        """Whether nobody is named."""
        return not (len(self.annotators.names) or len(self.seen_annotators.names))

    def aggregate(self, gold: "Crowd | None" = None, **options: Any) -> Consensus:
        """Merge the boxes.

        Parameters
        ----------
        gold
            The true boxes of a few images. An image that it only lists has no objects.
        options
            Further arguments of `aggregate_boxes`.

        Returns
        -------
        Consensus
            As from `aggregate_boxes`.
        """
        if gold is not None:
            options["gold"] = np.vstack([gold.boxes, np.zeros((len(gold.seen_images), 4))])
            options["gold_images"] = self._in_our_names(
                concatenated([gold.images, gold.seen_images])
            )
        if not self.anonymous:
            options["annotators"] = self.annotators
            options["seen"] = self.seen_images, self.seen_annotators
        options |= {"labels": self.labels, "rotated": self.rotated}
        return aggregate_boxes(self.boxes, self.images, **options)

    def _in_our_names(self, images: Ids) -> Ids:
        """Bridge two tools that write an image's folders, extension or upload differently."""
        ours = sorted({*self.images.names, *self.seen_images.names})
        theirs = sorted(set(images.names).difference(ours))
        stems = folders_and_stems(ours + theirs)[1]
        our_stems, their_stems = stems[: len(ours)], stems[len(ours) :]
        uses = Counter(our_stems) + Counter(folders_and_stems(images.names.tolist())[1])
        by_stem = dict(zip(our_stems, ours, strict=True))
        pairs = zip(theirs, their_stems, strict=True)
        return images.renamed({n: by_stem[s] for n, s in pairs if s in by_stem and uses[s] == 2})

    def take(self, rows: Array) -> "Crowd":
        """Return only these boxes."""
        columns = {n: getattr(self, n) for n in ("boxes", *_OPTIONAL)}
        arrays = {n: column.take(rows, 0) for n, column in columns.items() if column is not None}
        return replace(self, **arrays, **{n: getattr(self, n).take(rows) for n in ID_FIELDS})

    def renamed(self, kind: str, spellings: Mapping[str, str]) -> "Crowd":
        """Respell ids of one kind of `ID_FIELDS`."""
        changed = {name: getattr(self, name).renamed(spellings) for name in ID_FIELDS[kind]}
        if details := {"images": "image_details", "labels": "label_details"}.get(kind):
            changed[details] = {spellings.get(n, n): d for n, d in getattr(self, details).items()}
        return replace(self, **changed)

    def signed(self, annotator: str) -> "Crowd":
        """Return this work as one person's."""
        return replace(
            self,
            annotators=repeated(annotator, len(self.images)),
            seen_annotators=repeated(annotator, len(self.seen_images)),
        )


def repeated(name: str | None, rows: int) -> Ids:
    """Return a column with one id, or none, in every row."""
    names = np.array([name] if name else [], object)
    return Ids(np.full(rows, 0 if name else MISSING, np.int32), names)


def size_details(sizes: Iterable[tuple[str, Sequence[float]]]) -> Details:
    """Describe images by their widths and heights."""
    return {name: {"width": round(w), "height": round(h)} for name, (w, h) in sizes}


def combined(crowds: Sequence[Crowd]) -> Crowd:
    """Put several files' work in one table."""
    if len(crowds) == 1:
        return crowds[0]
    columns: dict[str, Any] = {"boxes": np.vstack([crowd.boxes for crowd in crowds])}
    for name in (name for fields in ID_FIELDS.values() for name in fields):
        columns[name] = concatenated([getattr(crowd, name) for crowd in crowds])
    for name, shape in _OPTIONAL.items():
        parts = [(getattr(crowd, name), (len(crowd.boxes), *shape)) for crowd in crowds]
        if any(part is not None for part, _ in parts):
            columns[name] = np.vstack([np.full(s, np.nan) if p is None else p for p, s in parts])
    for name in "image_details", "label_details":
        columns[name] = {}
        for key, details in (item for crowd in crowds for item in getattr(crowd, name).items()):
            columns[name][key] = columns[name].get(key, {}) | details
    return Crowd(**columns)
