"""The tables of a `BoxAgreement`. Each takes, as `ends`, how many rows to show, or None for all."""

from dataclasses import dataclass

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.tables import Table
from regionkit.consensus.table import ROWS_SHOWN, Columns


@dataclass(frozen=True, repr=False, eq=False)
class ImageAgreement(Columns):
    """A row for each image, worst first. `alpha` is NaN with fewer than two `viewers`."""

    image: Array
    alpha: Array
    viewers: Array
    boxes: Array

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return the images with the lowest alpha."""
        names = list(self.to_columns())
        rows = self._rows(np.flatnonzero(self.alpha < 1)[:ends], names)
        return [Table("Images with the least agreement", names, rows, digits=3)] if rows else []


@dataclass(frozen=True, repr=False, eq=False)
class ClassAgreement(Columns):
    """A row for each label, best first.

    Attributes
    ----------
    label, boxes
        The label, and how many boxes have it.
    alpha
        Alpha of this label against all other values taken as one.
    confirmed, relabelled, missed
        How often another viewer gave such a box the same label, another label, or no box.
    """

    label: Array
    alpha: Array
    boxes: Array
    confirmed: Array
    relabelled: Array
    missed: Array

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return the best and the worst labels."""
        return [self._ranked("Agreement by class, best first", list(self.to_columns()), ends)]


@dataclass(frozen=True, repr=False, eq=False)
class PersonAgreement(Columns):
    """A row for each person, best first: their `f1` against all the others, pooled.

    `images` counts those that someone else saw, and `matched` the pairs of their box and another's.
    """

    annotator: Array
    f1: Array
    images: Array
    matched: Array

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return the people who agree most and least with the others."""
        return [self._ranked("F1 with the others, best first", list(self.to_columns()), ends)]


@dataclass(frozen=True, repr=False, eq=False)
class PairAgreement(Columns):
    """A row for each two people who share `images`, in the order of their names.

    `f1` is twice the `matched` pairs, which have one label, over the boxes that the two drew there.
    Of more than 1,000 people, only the 1,000 who saw the most are paired.
    """

    annotator: Array
    other: Array
    f1: Array
    images: Array
    matched: Array

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return the pairs that agree most and least."""
        drew = np.argsort(-self.f1, kind="stable")[: np.isfinite(self.f1).sum()]
        return [self._ranked("F1 between people, best first", list(self.to_columns()), ends, drew)]


@dataclass(frozen=True, repr=False, eq=False)
class LabelConfusion(Columns):
    """A row for each two labels that one object was given, by `count` pairs of people."""

    label: Array
    other: Array
    count: Array

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return the commonest confusions."""
        names = list(self.to_columns())
        rows = self._rows(np.arange(len(self))[:ends], names)
        return [Table("Most confused labels", names, rows)] if rows else []
