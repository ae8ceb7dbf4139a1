"""Two-class masks of 0 and 255, whose whole second class the default void would hide."""

from regionkit._arrays import Array

FEWEST_PIXELS = 64  # a few void pixels prove nothing


def refuse_white_truth(cells: Array) -> None:
    """Refuse the cells of two classes if their truth holds 0 and 255, but never 1."""
    true_0, true_1, void_predictions, void_truth = cells.tolist()
    has_0, has_1 = any(true_0) or void_predictions[0], any(true_1) or void_predictions[1]
    if has_0 and not has_1 and sum(void_truth) >= FEWEST_PIXELS:
        raise ValueError(
            "truth holds 255 but never 1. If 255 is the second class, give masks as `mask > 0`; "
            "if it is void, give ignore_index=255"
        )


def refuse_white_pair(cells: Array) -> None:
    """The same for one batch, which may well lack a class: the prediction must look so too."""
    predicts_1, predicts_255 = cells[0, 1], cells[2, 0]
    if predicts_255 and not predicts_1:
        refuse_white_truth(cells)
