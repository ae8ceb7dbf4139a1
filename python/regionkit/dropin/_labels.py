"""What the semantic drop-ins share: counting labels by their peers' rules."""

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic.cells import empty_cells
from regionkit.semantic.encoding import plain_encoding
from regionkit.semantic.inputs import each_pair, label_pair


def count_cells(pred: ArrayLike, truth: ArrayLike, num_classes: int, void: int | None) -> Array:
    """Count arrays, or lists of them. As in the peers, the void value is always void."""
    cells = empty_cells(num_classes)
    if not core.add_confusion(pred, truth, void, cells, None, None):
        for pair in each_pair(pred, truth):
            labels = label_pair(*pair)
            if not core.add_confusion(*labels, void, cells, None, None):
                plain_encoding(num_classes, void).refuse(*labels)
    return cells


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
