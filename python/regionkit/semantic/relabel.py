"""Whole masks as classes, for the few uses that need each pixel's place."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import semantic as core
from regionkit.semantic.inputs import label_buffer
from regionkit.semantic.protocol import Protocol


def as_classes(
    pred: Array, truth: Array, stored: Array, values: Array, protocol: Protocol
) -> tuple[Array, Array]:
    """Return two label arrays as uint16 classes, with `num_classes` for void.

    `stored` is their `count_pairs`, and `values` the same rows as the protocol knows them.
    """
    sides = ("pred", pred, protocol.pred), ("truth", truth, protocol.truth)
    masks = []
    for column, (name, labels, encoding) in enumerate(sides):
        occurring, row = np.unique(stored[:, column], return_index=True)
        codes = encoding.decode(values[row, column], name)
        codes[~protocol.is_counted(codes)] = protocol.num_classes
        masks.append(core.relabel(label_buffer(labels), occurring, codes.astype(np.uint16)))
    return masks[0], masks[1]
