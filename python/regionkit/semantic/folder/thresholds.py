"""Two classes from JPEG masks, soft edges and probabilities."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit._run.readings import Readings
from regionkit.io.files import FileError
from regionkit.io.mask_type import Mask
from regionkit.semantic.black_and_white import WHITE
from regionkit.semantic.cells import Side
from regionkit.semantic.encoding import COLOUR, Encoding
from regionkit.semantic.inputs import label_buffer
from regionkit.semantic.outputs import FOR_LOGITS, OVERSHOOT, check_scale, check_two_classes
from regionkit.semantic.pairs import values_in
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.resizing import Shape, upsampled_above

# The value of a pixel above the threshold, which keeps it apart from any stored label.
FOREGROUND = COLOUR - 1
DARK_SHARE = 1 / 8


def share_of_white(threshold: float) -> float:
    """Return a threshold as a share of white. From 1 on, it is given as an 8-bit level."""
    value = real_number(threshold, "threshold", 0, 254)
    return value if value < 1 else value / 255


def with_foreground(protocol: Protocol) -> Protocol:
    """Make `FOREGROUND` class 1, or whichever class a side's map gives to white."""
    check_two_classes(protocol)
    pred, truth = (
        side.extended({FOREGROUND: 0 if side.table.get(WHITE) == 0 else 1})
        for side in (protocol.pred, protocol.truth)
    )
    return protocol._replace(pred=pred, truth=truth)


def holds_labels(pixels: Array, encoding: Encoding) -> Array | None:
    """Return the pixels as a label buffer, if all their values are known labels."""
    if pixels.dtype.kind == "f":
        return None
    labels = label_buffer(pixels)
    values = values_in(labels)
    is_black_and_white = encoding.has_default_void and WHITE in values and 1 not in values
    return labels if values <= encoding.table.keys() and not is_black_and_white else None


def thresholded(
    levels: Array, share: float, shape: Shape | None, align_corners: bool
) -> tuple[Mask, tuple[str, ...]]:
    """Return where levels, resized to any `shape`, are above a share of white, and their ways."""
    low, high = levels.min(), levels.max()
    if levels.dtype.kind == "f" and (not share or (low >= -OVERSHOOT and high <= 1 + OVERSHOOT)):
        check_scale(levels, low, high, share)
        white = 1
    else:
        white = 65535 if levels.dtype == np.uint16 and high != 255 else 255
        if not (low >= 0 and high <= white):
            raise InputError(
                f"runs from {low} to {high}, but a threshold needs 0 to 1, or to 255. {FOR_LOGITS}"
            )
    limit = round(share * white, 9)  # so that level 127 is not 126.99...
    is_dark = white > 1 and high <= min(limit, white * DARK_SHARE)
    ways = "threshold", "black" if not high else "dark" if is_dark else "lit"
    if shape and len(shape) == 2 == levels.ndim and levels.shape != shape:
        return Mask(upsampled_above(levels, limit, shape, align_corners)), (*ways, "resized")
    return Mask(label_buffer(levels > (limit if levels.dtype.kind == "f" else int(limit)))), ways


def check_readings(readings: Readings, side: Side, has_map: bool) -> None:
    """Refuse one side's files, if the threshold may have missed their foreground."""
    # Files that are all nearly black are on a smaller scale, such as a JPEG of 0 and 1.
    if readings.counts["dark"] and not readings.counts["lit"]:
        raise FileError(
            f"{readings.examples['dark']} and all the files beside it are nearly black: give "
            "another --threshold (threshold)"
        )
    # Among soft files, one of 0 and 1 may be labels, or a map that is nearly black.
    if readings.counts["threshold"] and readings.counts["labels"] and not has_map:
        raise FileError(
            f"{readings.examples['threshold']} was thresholded, but {readings.examples['labels']} "
            f"could hold labels. If its 1 is class 1, give --{side}-map 1:1; if it is nearly "
            f"black, give --{side}-map 1:0,255:1 ({side}_map)"
        )


def refuse_flat_truth(readings: Readings, true_values: set[int]) -> None:
    """Refuse a threshold that misses all the truth: any blank prediction would score 1."""
    if readings.counts["threshold"] and len(true_values) == 1:
        raise FileError(
            f"{readings.examples['threshold']} and all the other truths lie on one side of the "
            "threshold: give another --threshold (threshold)"
        )
