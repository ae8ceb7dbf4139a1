"""What the meters share: copying, and merging with `+` and `sum`."""

import copy
from abc import ABC, abstractmethod
from typing import Self

from regionkit._base.errors import InputError


class Meter(ABC):
    """Adds up batches. Two meters that were made with the same options merge into a new one."""

    @abstractmethod
    def reset(self) -> None:
        """Forget everything that was added."""

    @abstractmethod
    def _options(self) -> dict[str, object]:
        """Return, by name, all that must be equal for a merge."""

    @abstractmethod
    def _include(self, other: Self) -> None:
        """Add what `other` holds."""

    def __copy__(self) -> Self:
        """Share the options, but not the totals."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.reset()
        twin._include(self)
        return twin

    def __add__(self, other: Self) -> Self:
        if type(other) is not type(self):
            return NotImplemented
        ours, theirs = self._options(), other._options()
        if differing := [name for name in ours if ours[name] != theirs[name]]:
            raise InputError(f"cannot merge meters that differ in {', '.join(differing)}")
        merged = copy.copy(self)
        merged._include(other)
        return merged

    def __radd__(self, start: int) -> Self:
        """Let `sum(meters)` start from 0."""
        return copy.copy(self) if start == 0 else NotImplemented
