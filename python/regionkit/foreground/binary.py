"""E-measure of two binary maps."""

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_buffer
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._core import foreground as core
from regionkit.foreground.inputs import as_floats, paired_maps
from regionkit.foreground.protocol import DIVISORS, Divisor

LEVELS = (0, 1, 255)


def e_measure(pred: ArrayLike, truth: ArrayLike, *, e_divisor: Divisor = "n-1") -> float:
    """Return the enhanced-alignment measure of two maps that hold bools, 0/1 or 0/255.

    Published tables divide by one less than the number of pixels, so a perfect map scores just
    above 1; `e_divisor="n"` follows the paper instead. For soft maps use `ForegroundMeter`.
    """
    over_all_pixels = one_of(e_divisor, "e_divisor", DIVISORS) == "n"
    pred, truth = paired_maps(pred, truth)
    if pred.ndim != 2:
        raise InputError(f"e_measure takes one map, not {len(pred)}: ForegroundMeter takes batches")
    if not pred.flags.c_contiguous and pred.T.flags.c_contiguous:
        pred, truth = pred.T, truth.T
    score, pred_level, truth_level = core.binary_e_measure(
        _readable(pred), _readable(truth), over_all_pixels
    )
    if pred_level not in LEVELS and pred.dtype != np.bool_:
        raise _not_binary("pred")
    if truth_level not in LEVELS and truth.dtype != np.bool_:
        raise _not_binary("truth")
    return score


def _readable(values: Array) -> Array:
    if values.dtype.kind != "i":
        return as_floats(values) if values.dtype.kind == "f" else as_buffer(values)
    # Read as unsigned, a negative number is a large one; but in a single byte, -1 would be 255.
    values = as_buffer(values.astype(np.int16) if values.itemsize == 1 else values)
    return values.view(f"u{values.itemsize}")


def _not_binary(name: str) -> InputError:
    return InputError(
        f"{name} must be binary (bool, 0/1 or 0/255): threshold it, or score soft maps with "
        "ForegroundMeter"
    )
