"""`aggregate_masks`."""

from regionkit._base.arrays import ArrayLike
from regionkit._base.checks import one_of
from regionkit.consensus.masks.merging import METHODS, Method, merge
from regionkit.consensus.masks.result import MaskConsensus
from regionkit.consensus.masks.stack import named_masks, stacked
from regionkit.consensus.masks.void import WHITE, IgnoreIndex, checked_void, usual_void


def aggregate_masks(
    masks: ArrayLike, method: Method = "majority", *, ignore_index: IgnoreIndex = "auto"
) -> MaskConsensus:
    """Merge several people's masks of one image or volume, and score each person.

    Parameters
    ----------
    masks
        An array of shape (people, ...), a list of masks, or a dict from names to masks. They hold
        bools or whole labels, with 0 as the background.
    method
        "majority" gives each pixel the label that most people gave it. "staple" also learns how
        far to trust each person. Under both, the lowest label wins a tie.
    ignore_index
        The void label, which marks what a person did not judge, or None. By default 255 is white
        if the masks hold only 0 and 255, and void where it lies beside class numbers. Masks in
        which it could be either are refused.

    Returns
    -------
    MaskConsensus
        The merged `mask`, a map of `disagreement`, and each person's scores.

    Examples
    --------
    >>> import regionkit as rk
    >>> result = rk.aggregate_masks([[0, 1, 1, 0], [0, 1, 1, 1], [0, 0, 1, 0]])
    >>> result.mask.tolist(), result.sensitivity.tolist()
    ([0, 1, 1, 0], [1.0, 1.0, 0.5])
    """
    one_of(method, "method", METHODS)
    ignore_index = checked_void(ignore_index)
    people, arrays = named_masks(masks)
    stack = stacked(arrays)
    if ignore_index != "auto":
        return merge(stack, people, method, ignore_index).result

    # The counts show which labels each person gave, so most calls need no pass of their own.
    merged = merge(stack, people, method, None)
    if WHITE in (labels := set(merged.labels.tolist())) and labels - {0, WHITE}:
        names = (f"masks[{name}]" for name in people)
        merged = merge(
            stack, people, method, usual_void(dict(zip(names, merged.signs(), strict=True)))
        )
    return merged.result
