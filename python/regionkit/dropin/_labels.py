"""What the semantic drop-ins share: their peers take looser label arrays than the cores do."""

import numpy as np

from regionkit._arrays import Array, ArrayLike, as_array
from regionkit.semantic.confusion import count_cells, empty_cells


def whole_labels(value: ArrayLike, name: str) -> Array:
    """Return labels as an array, turning floats that are whole numbers into integers."""
    labels = as_array(value, name)
    if labels.dtype.kind != "f":
        return labels
    with np.errstate(invalid="ignore"):
        whole = labels.astype(np.int64)
    if not np.array_equal(whole, labels):
        raise ValueError(f"{name} must hold whole numbers, not {labels[whole != labels][0]}")
    return whole


def lenient_cells(pred: Array, truth: Array, num_classes: int, void: int | None) -> Array:
    """Count as `count_cells` does, but allow no pixels, and any prediction where truth is void."""
    if pred.size == truth.size == 0:
        return empty_cells(num_classes)
    try:
        return count_cells(pred, truth, num_classes, void)
    except ValueError:
        if void is None or pred.shape != truth.shape:
            raise
    return count_cells(pred * (truth != void), truth, num_classes, void)
