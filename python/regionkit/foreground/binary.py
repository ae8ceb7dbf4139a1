"""E-measure of two binary maps."""

import numpy as np

from regionkit._arrays import Array, ArrayLike, as_buffer
from regionkit._checks import one_of
from regionkit._core import foreground as core
from regionkit.foreground.inputs import paired_maps
from regionkit.foreground.protocol import DIVISORS, Divisor


def e_measure(pred: ArrayLike, truth: ArrayLike, *, e_divisor: Divisor = "n-1") -> float:
    """Return the enhanced-alignment measure of two maps that hold bools, 0/1 or 0/255.

    Published tables divide by one less than the number of pixels, so a perfect map scores just
    above 1; `e_divisor="n"` follows the paper instead. For soft maps use `ForegroundMeter`.
    """
    over_all_pixels = one_of(e_divisor, "e_divisor", DIVISORS) == "n"
    pred, truth = paired_maps(pred, truth)
    if pred.ndim != 2:
        raise ValueError(f"e_measure takes one map, not {len(pred)}: ForegroundMeter takes batches")
    if not pred.flags.c_contiguous and pred.T.flags.c_contiguous:
        pred, truth = pred.T, truth.T
    score, pred_is_binary, truth_is_binary = core.binary_e_measure(
        _as_bytes(pred), _as_bytes(truth), over_all_pixels
    )
    if not (pred_is_binary or pred.dtype == np.bool_):
        raise _not_binary("pred")
    if not (truth_is_binary or truth.dtype == np.bool_):
        raise _not_binary("truth")
    return score


def _as_bytes(values: Array) -> Array:
    kind, size = values.dtype.kind, values.dtype.itemsize
    if size == 1 and kind != "i":
        return as_buffer(values)
    if kind == "f":
        return core.narrow(as_buffer(values.astype("f4" if size <= 4 else "f8", copy=False)))
    # Read as unsigned, a negative number is a large one; in a single byte, -1 would be 255.
    values = as_buffer(values.astype(np.int16) if size == 1 else values)
    return core.narrow(values.view(f"u{values.itemsize}"))


def _not_binary(name: str) -> ValueError:
    return ValueError(
        f"{name} must be binary (bool, 0/1 or 0/255): threshold it, or score soft maps with "
        "ForegroundMeter"
    )
