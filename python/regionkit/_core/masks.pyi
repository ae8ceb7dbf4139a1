from collections.abc import Sequence

from regionkit._base.arrays import Array

def majority(
    masks: Sequence[Array], are_bools: bool, void: int, merged: Array, dissent: Array, /
) -> tuple[Array, Array, int]: ...
def staple(
    masks: Sequence[Array], are_bools: bool, void: int, merged: Array, dissent: Array, /
) -> tuple[tuple[Array, Array, int], Array, Array, Array, int]: ...
