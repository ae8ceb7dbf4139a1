"""A crowd's work, as every reader returns it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.ids import MISSING, Ids, concatenated
from regionkit.consensus import BoxAgreement, Consensus, aggregate_boxes, box_agreement
from regionkit.io.crowd.details import Details, merged_details
from regionkit.io.crowd.gold_columns import gold_columns

# The columns that hold each kind of id.
ID_FIELDS = {
    "images": ("images", "seen_images"),
    "annotators": ("annotators", "seen_annotators"),
    "labels": ("labels",),
}
# The columns that a crowd may lack, and the shape of a row. NaN stands for a row that has none.
_OPTIONAL = {"rotated": (4, 2), "image_sizes": (2,), "scores": ()}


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
        What the files say of each image or label, by name: such as its id or its size.
    rotated
        (N, 4, 2) corners of the rectangle that each box was put around, or None.
    image_sizes
        (N, 2) width and height of the image as each box was drawn on it, or None.
    scores
        A detector's score for each box, or None.
    lists_viewings
        Whether the viewings are complete. If not, everyone saw every image, as detectors do.
    is_merged
        Whether this is a consensus that regionkit wrote, whose boxes are not merged again.
    rescale
        Whether gold that was drawn at another size of an image is scaled, and not refused.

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
    scores: Array | None = None
    lists_viewings: bool = True
    is_merged: bool = False
    rescale: bool = False

    @property
    def anonymous(self) -> bool:
        """Whether nobody is named."""
        return not (len(self.annotators.names) or len(self.seen_annotators.names))

    @property
    def image_names(self) -> list[str]:
        """Every image, with or without boxes."""
        return sorted({*self.images.names, *self.seen_images.names})

    @property
    def all_images(self) -> Details:
        """Every image, with what the files say of it."""
        return {name: self.image_details.get(name, {}) for name in self.image_names}

    @property
    def numbering(self) -> str | None:
        """Whose numbers the labels are, if they have no names: COCO's "id", or "yolo"."""
        labels = [(name, self.label_details.get(name, {})) for name in self.labels.names]
        for kind in ("id", "yolo") if labels else ():
            if all(name.isdecimal() and name == str(entry.get(kind)) for name, entry in labels):
                return kind
        return None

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
            options |= gold_columns(gold, self)
        if self.is_merged and options.get("iou") is None:
            options["iou"] = 1
        if options.get("grouping") == "corners" and len(self.annotators.names) == 1:
            options["agreement_iou"] = None  # each box is a vote
        elif not self.anonymous:
            options["annotators"] = self.annotators
            options["seen"] = self._seen if self.lists_viewings else None
        options |= {"labels": self.labels, "rotated": self.rotated, "scores": self.scores}
        return aggregate_boxes(self.boxes, self.images, **options)

    def agreement(self, **options: Any) -> BoxAgreement:
        """Call `box_agreement` on these boxes, with further `options`."""
        columns = self.boxes, self.images, None if self.anonymous else self.annotators, self.labels
        return box_agreement(*columns, self._seen, rotated=self.rotated, **options)

    @property
    def _seen(self) -> tuple[Ids, Ids]:
        return self.seen_images, self.seen_annotators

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
            columns[name] = np.concatenate(
                [np.full(s, np.nan) if p is None else p for p, s in parts]
            )
    for name in "image_details", "label_details":
        columns[name] = merged_details(getattr(crowd, name) for crowd in crowds)
    return Crowd(**columns)
