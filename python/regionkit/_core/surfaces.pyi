from collections.abc import Sequence

from regionkit._base.arrays import Array

def compare(
    pred: Array,
    truth: Array,
    pred_members: Array,
    true_members: Array,
    spacing: Sequence[float],
    tolerances: Sequence[float],
    shares: Sequence[float],
    uses_corners: bool,
    connectivity: int,
    pools: bool,
    /,
) -> Array | None: ...
