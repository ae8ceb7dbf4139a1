"""A crowd's work, as every reader returns it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.ids import MISSING, Ids, concatenated
from regionkit.consensus import BoxAgreement, Consensus, aggregate_boxes, box_agreement
from regionkit.consensus.columns import are_fractions
from regionkit.io.crowd.bridges import by_id, by_stem
from regionkit.io.crowd.units import scales

# What a file says of each image or label, by name: COCO's `id`, `width` and `height`, the
# path of an image's `photo`, and a label's number in `yolo`.
Details: TypeAlias = dict[str, dict[str, Any]]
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

    @property
    def anonymous(self) -> bool:
        """Whether nobody is named."""
        return not (len(self.annotators.names) or len(self.seen_annotators.names))

    @property
    def image_names(self) -> list[str]:
        """Every image, with or without boxes."""
        return sorted({*self.images.names, *self.seen_images.names})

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
            options |= self._gold_columns(gold)
        if not self.anonymous:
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

    def _gold_columns(self, gold: "Crowd") -> dict[str, Any]:
        """Return gold boxes under our images' names, and in our unit."""
        spellings = by_stem(gold.image_names, self.image_names)
        gold = gold.renamed("images", spellings | by_id(gold.image_details, self.image_details))
        gold = gold.renamed("labels", by_id(gold.label_details, self.label_details))
        if (are_shares := are_fractions(gold.boxes)) != are_fractions(self.boxes):
            is_ours = np.isin(gold.images.names, self.image_names)
            gold = gold.take(np.flatnonzero(is_ours[gold.images.codes]))
            details = merged_details([gold.image_details, self.image_details])
            sizes = scales(gold.images, details, "comparing fractions with pixels, for gold,")
            gold = replace(gold, boxes=gold.boxes * sizes if are_shares else gold.boxes / sizes)
        listed = len(gold.seen_images)
        return {
            "gold": np.vstack([gold.boxes, np.zeros((listed, 4))]),
            "gold_images": concatenated([gold.images, gold.seen_images]),
            "gold_labels": concatenated([gold.labels, repeated(None, listed)]),
        }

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


def merged_details(parts: Iterable[Details]) -> Details:
    """Join what several files say. Where they differ, the last one counts."""
    merged: Details = {}
    for name, details in (item for part in parts for item in part.items()):
        merged[name] = merged.get(name, {}) | details
    return merged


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
