"""Two-class masks of 0 and 255, whose whole second class the default void would hide."""

from regionkit._arrays import Array

FEWEST_PIXELS = 64  # a few void pixels prove nothing
WHITE_TRUTH = (
    "truth holds 255 but never 1. If 255 is the second class, give masks as `mask > 0`; "
    "if it is void, give ignore_index=255"
)


def truth_looks_white(cells: Array) -> bool:
    """Tell from the cells of two classes whether their truth holds 0 and 255, but never 1."""
    zeros, ones, whites = true_pixels(cells)
    return zeros > 0 and ones == 0 and whites >= FEWEST_PIXELS


def true_pixels(cells: Array) -> tuple[int, int, int]:
    """Return how often the truth holds 0, 1 and 255."""
    true_0, true_1, (missed_0, missed_1), void_truth = cells.tolist()
    return sum(true_0) + missed_0, sum(true_1) + missed_1, sum(void_truth)
