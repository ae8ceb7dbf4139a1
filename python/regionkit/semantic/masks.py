"""Whole masks as classes, for the measures and pictures that need to know where pixels are."""

from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._core import semantic as core
from regionkit.semantic.cells import Side
from regionkit.semantic.inputs import label_buffer
from regionkit.semantic.protocol import Protocol


class Masks(NamedTuple):
    """One image's two label arrays, and the pairs of labels that occur in them."""

    pred: Array
    truth: Array
    stored: Array  # their `count_pairs`
    values: Array  # the same rows, with colours as `Encoding` knows them
    spacing: ArrayLike = None  # a voxel's size, if that is known


def as_classes(masks: Masks, protocol: Protocol) -> tuple[Array, Array]:
    """Return the prediction and the truth as uint16 classes, with `num_classes` for void."""

    def relabelled(column: int, side: Side) -> Array:
        occurring, row = np.unique(masks.stored[:, column], return_index=True)
        codes = protocol.encoding_of(side).decode(masks.values[row, column], side)
        codes[~protocol.is_counted(codes)] = protocol.num_classes
        return core.relabel(label_buffer(masks[column]), occurring, codes.astype(np.uint16))

    return relabelled(0, "pred"), relabelled(1, "truth")
