"""What a measure states about itself, and what it is given."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeAlias

from regionkit.semantic.black_and_white import WhiteSides
from regionkit.semantic.masks import Masks
from regionkit.semantic.pairs import CountedImage, Pairs
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import Areas

# Only the summed confusion matrix; each image's own pairs of classes; those and its instance file;
# or its two whole masks.
Needs: TypeAlias = Literal["matrix", "pairs", "instances", "masks"]


class Score(NamedTuple):
    """A field of `SemanticResult` that the tables show: one number, or an array of them."""

    field: str
    label: str
    # Regions are those of `SemanticResult.cases`: the classes, unless the user joined some.
    per: Literal["dataset", "class", "category", "region"] = "dataset"
    is_higher_better: bool = True
    is_headline: bool = True  # a paper's table shows it
    is_share: bool = True  # from 0 to 1, and so shown there in percent


class Option(NamedTuple):
    """A keyword of the meter and the folder run, and a flag of the command, for one measure."""

    name: str
    type: Any
    help: str  # for the command


class Batch(NamedTuple):
    """Several images, under one reading of 255."""

    images: Sequence[CountedImage]
    values: Pairs  # as the masks store them
    classes: Pairs  # the same pairs as classes, with `num_classes` for void
    white: WhiteSides


class Measure:
    """The running totals of some scores. One that needs only the matrix defines only `fields`.

    With `keep_images`, the user has asked for each image's own scores too. Those of its
    `options` that the user gave are further keywords.
    """

    name: ClassVar[str]  # if it needs masks: the keyword and the flag that ask for it
    needs: ClassVar[Needs] = "matrix"
    scores: ClassVar[tuple[Score, ...]]
    summary: ClassVar[str]  # if it needs masks: what its flag adds
    options: ClassVar[tuple[Option, ...]] = ()

    def __init__(self, protocol: Protocol, keep_images: bool) -> None:
        self.protocol = protocol

    def settings(self) -> dict[str, object]:
        """Return the options that must be equal for a merge."""
        return {}

    def of_masks(self, masks: Masks) -> Any:
        """Measure one image. This runs on any worker, so it leaves the totals alone."""

    def add(self, batch: Batch) -> None:
        """Add the next images. What `of_masks` gave is in `image.measured[batch.white][name]`."""

    def merge(self, other: Self) -> None:
        """Add the images of another meter, as if they came next."""

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return this measure's fields of `SemanticResult`."""
        raise NotImplementedError
