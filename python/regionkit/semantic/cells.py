"""The array that pixels are counted into. `cpp/regionkit/semantic/confusion.hpp` has its layout."""

import mmap
from typing import Literal, TypeAlias

import numpy as np
from numpy import int64, zeros  # `np.zeros` would add a tenth to a small call

from regionkit._base.arrays import Array

Side: TypeAlias = Literal["pred", "truth"]
SIDES: tuple[Side, ...] = ("truth", "pred")
# The rows below the confusion matrix.
VOID_PRED, VOID_TRUTH, BOTH_VOID = -3, -2, -1
# Past this the matrix is large, and nearly all zeros.
MAX_DENSE_CLASSES = 2_000


def empty_cells(num_classes: int) -> Array:
    """Return zeroed cells."""
    if num_classes <= MAX_DENSE_CLASSES:
        return zeros((num_classes + 3, num_classes), int64)
    # Only pages that are written take memory. NumPy asks for huge pages, which all would be.
    pages = mmap.mmap(-1, 8 * (num_classes + 3) * num_classes, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, int64).reshape(-1, num_classes)


def copy_matrix(cells: Array) -> Array:
    """Return a copy of the confusion matrix."""
    matrix = cells[:VOID_PRED]
    if len(matrix) <= MAX_DENSE_CLASSES:
        return matrix.copy()
    copy, used = empty_cells(len(matrix))[:VOID_PRED], matrix.nonzero()
    copy[used] = matrix[used]
    return copy


def add_codes(cells: Array, pred: Array, truth: Array, pixels: Array) -> None:
    """Add pairs of classes, in which the number of classes stands for void."""
    count = cells.shape[1]
    with_void = count * count + truth + pred * (truth == count)
    is_void = np.maximum(pred, truth) == count
    np.add.at(cells.ravel(), np.where(is_void, with_void, truth * count + pred), pixels)


def void_as_class_1(cells: Array, side: Side) -> Array:
    """Return the cells of two classes, with one side's void counted as class 1."""
    moved = cells.copy()
    own, other = (VOID_TRUTH, VOID_PRED) if side == "truth" else (VOID_PRED, VOID_TRUTH)
    moved[np.s_[1] if side == "truth" else np.s_[:2, 1]] += cells[own]
    moved[other, 1] += cells[BOTH_VOID, 0]
    moved[[own, BOTH_VOID]] = 0
    return moved
