"""Checks on scalar arguments, with errors that name them."""

import math
import numbers
from collections.abc import Collection
from typing import TypeVar

from regionkit._base.errors import InputError, InputTypeError

Choice = TypeVar("Choice")


def whole_number(value: object, name: str, low: float = 0, high: float = math.inf) -> int:
    """Return `value` as an int from `low` to `high`."""
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, numbers.Integral):
            raise InputTypeError(f"{name} must be a whole number, not {value!r}")
        value = int(value)
    if not low <= value <= high:
        raise InputError(f"{name} must be {_range(low, high)}, not {value}")
    return value


def real_number(value: object, name: str, low: float = 0, high: float = math.inf) -> float:
    """Return `value` as a finite float from `low` to `high`."""
    # The first two types spare most calls the abstract class's slow check.
    if isinstance(value, bool) or not isinstance(value, (float, int, numbers.Real)):
        raise InputTypeError(f"{name} must be a number, not {value!r}")
    number = float(value)
    if not (math.isfinite(number) and low <= number <= high):
        raise InputError(f"{name} must be finite and {_range(low, high)}, not {value}")
    return number


def one_of(value: Choice, name: str, choices: Collection[Choice]) -> Choice:
    """Return `value` if it is among `choices`."""
    if value not in tuple(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def listing(items: Collection[object], most: int = 10) -> str:
    """Join the first few of `items` for an error message, and count the rest."""
    shown = ", ".join(str(item) for item, _ in zip(items, range(most), strict=False))
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def _range(low: float, high: float) -> str:
    return f"at least {low}" if high == math.inf else f"from {low} to {high}"
