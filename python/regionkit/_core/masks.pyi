from collections.abc import Sequence
from typing import TypeAlias

from regionkit._base.arrays import Array

_Scored: TypeAlias = tuple[Array, Array, Array, Array, int]

def narrow(labels: Array, bytes: Array, /) -> bool: ...
def majority(
    masks: Sequence[Array],
    are_bools: bool,
    void: int,
    background: int,
    merged: Array,
    dissent: Array,
    /,
) -> _Scored: ...
def staple(
    masks: Sequence[Array],
    are_bools: bool,
    void: int,
    background: int,
    merged: Array,
    dissent: Array,
    /,
) -> tuple[_Scored, Array, Array, Array]: ...
