"""What the semantic drop-ins share: their peers take looser label arrays than the cores do."""

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit.semantic.confusion import count_cells, empty_cells


def lenient_cells(pred: Array, truth: Array, num_classes: int, void: int | None) -> Array:
    """Count as `count_cells` does, but allow no pixels, and any prediction where truth is void."""
    if pred.size == truth.size == 0:
        return empty_cells(num_classes)
    try:
        return count_cells(pred, truth, num_classes, void)
    except InputError:
        if void is None or pred.shape != truth.shape:
            raise
    return count_cells(pred * (truth != void), truth, num_classes, void)
