"""What all result types share."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from regionkit._base.tables import Table


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Base of the result types, each a `@dataclass(frozen=True, repr=False, eq=False)`.

    `print` and notebooks show its `tables()`. Results are equal when their `to_dict()` is,
    which leaves out any field with `compare=False`.
    """

    def tables(self) -> list[Table]:
        """Return the tables that present this result to a reader."""
        return []

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as plain values that are strict JSON: NaN becomes None."""
        names = (field.name for field in dataclasses.fields(self) if field.compare)
        return {name: plain(getattr(self, name)) for name in names}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        shown = (field.name for field in dataclasses.fields(self) if field.repr)
        fields = ", ".join(f"{name}={_brief(getattr(self, name))}" for name in shown)
        return f"{type(self).__name__}({fields})"

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.tables())) or repr(self)

    def _repr_html_(self) -> str | None:
        return "".join(table._repr_html_() for table in self.tables()) or None


def plain(value: Any) -> Any:
    """Return `value` as the dicts, lists, text and finite numbers that JSON can hold."""
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        is_plain = value.dtype.kind in "biuU" or (
            value.dtype.kind == "f" and np.isfinite(value).all()
        )
        return value.tolist() if is_plain else plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def _brief(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"<{value.dtype.name} {value.shape}>"
    if isinstance(value, list | tuple | dict) and len(value) > 4:
        return f"<{len(value)} items>"
    return f"{value:.5f}" if isinstance(value, float) else repr(value)
