"""E-measure of two binary maps."""

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_buffer
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._core import foreground as core
from regionkit.foreground.inputs import as_floats, paired_maps
from regionkit.foreground.measures.measure import Divisor


def e_measure(pred: ArrayLike, truth: ArrayLike, *, e_divisor: Divisor = "n-1") -> float:
    """Return the enhanced-alignment measure of two binary maps (Fan et al., IJCAI 2018).

    For soft maps, or for several, use `ForegroundMeter`.

    Parameters
    ----------
    pred, truth
        (H, W) arrays, tensors or Pillow images that hold bools, 0/1 or 0/255.
    e_divisor
        "n-1" divides by one less than the number of pixels, as published tables do, so a perfect
        map scores just above 1. "n" follows the paper.

    Returns
    -------
    float
        From 0 to about 1; higher is better.

    Examples
    --------
    >>> import regionkit as rk
    >>> round(rk.e_measure([[1, 1], [0, 0]], [[1, 0], [0, 0]], e_divisor="n"), 3)
    0.639
    """
    over_all_pixels = one_of(e_divisor, "e_divisor", ("n-1", "n")) == "n"
    pred, truth = paired_maps(pred, truth)
    if pred.ndim != 2:
        raise InputError(f"e_measure takes one map, not {len(pred)}: ForegroundMeter takes batches")
    if not pred.flags.c_contiguous and pred.T.flags.c_contiguous:
        pred, truth = pred.T, truth.T
    score, pred_level, truth_level = core.binary_e_measure(
        _readable(pred), _readable(truth), over_all_pixels
    )
    is_pred_binary = pred_level in (0, 1, 255) or pred.dtype == np.bool_
    if not (is_pred_binary and (truth_level in (0, 1, 255) or truth.dtype == np.bool_)):
        raise InputError(
            f"{'truth' if is_pred_binary else 'pred'} must be binary (bool, 0/1 or 0/255): "
            "threshold it, or score soft maps with ForegroundMeter"
        )
    return score


def _readable(values: Array) -> Array:
    if values.dtype.kind != "i":
        return as_floats(values) if values.dtype.kind == "f" else as_buffer(values)
    # Read as unsigned, a negative number is a large one; but in a single byte, -1 would be 255.
    values = as_buffer(values.astype(np.int16) if values.itemsize == 1 else values)
    return values.view(f"u{values.itemsize}")
