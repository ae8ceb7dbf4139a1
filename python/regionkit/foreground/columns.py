"""The columns that each field's papers print."""

from collections.abc import Iterable

from regionkit._base.checks import one_of
from regionkit.foreground.measures import LABELS

COLUMN_SETS = {
    "salient": ("s_measure", "f_max", "weighted_f", "e_max", "mae"),
    "camouflaged": ("s_measure", "weighted_f", "e_mean", "mae"),
    "dis5k": ("f_max", "weighted_f", "mae", "s_measure", "e_mean", "hce"),
    "polyp": ("dice_mean", "iou_mean", "weighted_f", "s_measure", "e_max", "mae"),
}


def score_names(columns: Iterable[str] | str, what: str) -> list[str]:
    """Return the scores that some columns and sets of columns stand for, each once."""
    given = [columns] if isinstance(columns, str) else columns
    names = (one_of(str(name).lower(), what, [*COLUMN_SETS, *LABELS]) for name in given)
    return list(dict.fromkeys(score for name in names for score in COLUMN_SETS.get(name, [name])))
