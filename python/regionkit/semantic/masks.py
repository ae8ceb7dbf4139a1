"""Whole masks as classes, for the measures and pictures that need to know where pixels are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import semantic as core
from regionkit.semantic import black_and_white
from regionkit.semantic.cells import Side
from regionkit.semantic.inputs import label_buffer
from regionkit.semantic.measures.measure import Measure
from regionkit.semantic.protocol import Protocol


class Masks(NamedTuple):
    """One image's two label arrays, and the pairs of labels that occur in them."""

    pred: Array
    truth: Array
    stored: Array  # their `count_pairs`
    values: Array  # the same rows, with colours as `Encoding` knows them


def as_classes(masks: Masks, protocol: Protocol) -> tuple[Array, Array]:
    """Return the prediction and the truth as uint16 classes, with `num_classes` for void."""

    def relabelled(column: int, side: Side) -> Array:
        occurring, row = np.unique(masks.stored[:, column], return_index=True)
        codes = protocol.encoding_of(side).decode(masks.values[row, column], side)
        codes[~protocol.is_counted(codes)] = protocol.num_classes
        return core.relabel(label_buffer(masks[column]), occurring, codes.astype(np.uint16))

    return relabelled(0, "pred"), relabelled(1, "truth")


def measure_masks(
    masks: Masks, protocol: Protocol, measures: Sequence[type[Measure]]
) -> dict[black_and_white.WhiteSides, dict[str, Any]]:
    """Return each measure's `of_masks` by its name, under each possible reading of 255.

    Readings that make no difference to this image are measured once.
    """
    white, distinct = black_and_white.white_in_image(masks.values, protocol), {}
    for sides in black_and_white.possible_readings(white):
        classes = as_classes(masks, protocol.with_white(sides))
        distinct[sides] = {m.name: m.of_masks(*classes, protocol.num_classes) for m in measures}
    readings = black_and_white.possible_readings(black_and_white.undecided_sides(protocol))
    return {sides: distinct[tuple(s for s in sides if s in white)] for sides in readings}
