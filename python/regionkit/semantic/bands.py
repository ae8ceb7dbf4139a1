"""The boundary step of the meter and the folder run."""

from typing import TypeAlias

from regionkit._base.arrays import Array
from regionkit.semantic import black_and_white
from regionkit.semantic.black_and_white import WhiteSides
from regionkit.semantic.boundary import boundary_counts
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.relabel import as_classes

# `boundary_counts` under each reading of 255.
Bands: TypeAlias = dict[WhiteSides, Array]


def image_bands(
    pred: Array, truth: Array, stored: Array, values: Array, protocol: Protocol
) -> Bands:
    """Count one image's bands. The arguments are those of `as_classes`."""
    count, white = protocol.num_classes, black_and_white.white_in_image(values, protocol)
    distinct = {
        sides: boundary_counts(
            *as_classes(pred, truth, stored, values, protocol.with_white(sides)),
            count,
            ignore_index=count,
        )
        for sides in black_and_white.possible_readings(white)
    }
    readings = black_and_white.possible_readings(black_and_white.undecided_sides(protocol))
    return {sides: distinct[tuple(s for s in sides if s in white)] for sides in readings}
