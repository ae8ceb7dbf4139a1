"""Sparse counts: the pairs of values that occur in images, before they are read as classes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic.inputs import label_buffer


def count_pairs(pred: Array, truth: Array) -> Array:
    """Return an int64 row of (pred, truth, pixels) for each pair of values in two label arrays."""
    if truth.ndim > 2 and truth.flags.fnc:  # as NIfTI lies in memory; this spares two copies
        pred, truth = pred.T, truth.T
    rows = core.count_pairs(label_buffer(pred), label_buffer(truth))
    for column, labels in enumerate((pred, truth)):
        if labels.dtype == np.uint64 and rows[:, column].min() < 0:
            raise InputError(f"{('pred', 'truth')[column]} holds {labels.max()}, too large a label")
    return rows


def values_in(labels: Array) -> set[int]:
    """Return the values that occur. On masks this is many times quicker than `np.unique`."""
    buffer = label_buffer(labels)
    return set(core.count_pairs(buffer, buffer)[:, 0].tolist())


def merged(rows: Array) -> Array:
    """Add up the rows that have the same pair of values."""
    values, at = np.unique(rows[:, :2], axis=0, return_inverse=True)
    pixels = np.zeros(len(values), np.int64)
    np.add.at(pixels, at.ravel(), rows[:, 2])
    return np.column_stack([values, pixels])


class ImageFiles(NamedTuple):
    """An image's name and the paths of its files. All are empty for an image given as arrays."""

    name: str = ""
    pred: str = ""
    truth: str = ""
    instances: str = ""
    draw_truth: Callable[[], Array] | None = None  # if the truth is outlines, and no mask


class CountedImage(NamedTuple):
    """All that the measures get from one image. Colours are values as `Encoding` knows them."""

    pairs: Array  # `count_pairs` of the prediction and the truth
    measured: Mapping[Any, Mapping[str, Any]]  # as `MaskMeasures` gives it
    files: ImageFiles = ImageFiles()
    instance_pairs: Array = np.empty((0, 3), np.int64)  # of the prediction and the instance ids


class Pairs(NamedTuple):
    """The pairs of several images as columns, so that NumPy handles all the images at once."""

    images: int
    image: Array
    pred: Array
    truth: Array
    pixels: Array

    @classmethod
    def stack(cls, counted: Sequence[Array]) -> "Pairs":
        """Join the results of `count_pairs`, one for each image."""
        image = np.repeat(np.arange(len(counted)), [len(rows) for rows in counted])
        return cls(len(counted), image, *np.concatenate(counted).T)

    def where(self, keep: Array) -> "Pairs":
        """Return the pairs for which `keep` is true."""
        return Pairs(self.images, *(column[keep] for column in self[1:]))

    def is_leading(self) -> Array:
        """Tell which pairs have most of their true value's pixels in their image."""
        values, truth = np.unique(self.truth, return_inverse=True)
        return np.asarray(2 * self.pixels > self.pixels_by(truth, len(values))[self.image, truth])

    def pixels_by(self, label: Array, labels: int) -> Array:
        """Sum the pixels by image and `label`, which is below `labels`."""
        sums = np.zeros(self.images * labels, np.int64)
        np.add.at(sums, self.image * labels + label, self.pixels)
        return sums.reshape(self.images, labels)
