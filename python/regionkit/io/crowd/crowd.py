"""A crowd's work, as every reader returns it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from regionkit._arrays import Array
from regionkit.consensus import Consensus, aggregate_boxes
from regionkit.consensus.ids import MISSING, Ids, concatenated
from regionkit.io.names import photo_name

# What a file says of each image or label, by name, under COCO's keys.
Details: TypeAlias = dict[str, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Crowd:
    """The arguments of `aggregate_boxes`. Ids are text; `np.asarray` turns a column into an array.

    A mark that is no usable box is a box without area, so that the consensus counts it as left out.
    """

    boxes: Array
    images: Ids
    annotators: Ids  # all missing if the file names nobody
    labels: Ids
    seen_images: Ids  # with `seen_annotators`: viewings, which may have left no box
    seen_annotators: Ids
    image_details: Details = field(default_factory=dict)
    label_details: Details = field(default_factory=dict)

    @property
    def anonymous(self) -> bool:
        """Whether nobody is named."""
        return not (len(self.annotators.names) or len(self.seen_annotators.names))

    def aggregate(self, gold: "Crowd | None" = None, **options: Any) -> Consensus:
        """Call `aggregate_boxes` with `options`. An image that `gold` only lists has no objects."""
        if gold is not None:
            options["gold"] = np.vstack([gold.boxes, np.zeros((len(gold.seen_images), 4))])
            options["gold_images"] = self._in_our_names(
                concatenated([gold.images, gold.seen_images])
            )
        if not self.anonymous:
            options["annotators"] = self.annotators
            options["seen"] = self.seen_images, self.seen_annotators
        return aggregate_boxes(self.boxes, self.images, labels=self.labels, **options)

    def _in_our_names(self, images: Ids) -> Ids:
        """Bridge two tools of which one writes an image's extension and the other does not."""
        ours = {*self.images.names, *self.seen_images.names}
        if not ours.isdisjoint(images.names):
            return images
        by_stem = {photo_name(name): name for name in ours}
        if len(by_stem) < len(ours):
            return images
        renamed = [by_stem.get(photo_name(name), name) for name in images.names]
        return Ids.of(renamed, "gold_images").take(images.codes)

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
    columns = "images", "annotators", "labels", "seen_images", "seen_annotators"
    return Crowd(
        boxes=np.vstack([crowd.boxes for crowd in crowds]),
        **{name: concatenated([getattr(crowd, name) for crowd in crowds]) for name in columns},
        image_details={k: v for crowd in crowds for k, v in crowd.image_details.items()},
        label_details={k: v for crowd in crowds for k, v in crowd.label_details.items()},
    )
