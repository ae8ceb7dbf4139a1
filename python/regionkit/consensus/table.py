"""Results that are tables, with a field for each column."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.results import Result, plain
from regionkit._base.tables import Table

ROWS_SHOWN = 5  # at each end of a ranking


class Columns(Result):
    """A result that is a table, with a field for each column."""

    def __len__(self) -> int:
        return len(getattr(self, dataclasses.fields(self)[0].name))

    def to_columns(self) -> dict[str, Any]:
        """Return flat columns, for `pandas.DataFrame` or `polars.DataFrame`."""
        columns = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return {name: for_frames(column) for name, column in columns.items() if column is not None}

    def to_dict(self) -> dict[str, Any]:
        """Return the columns as lists that are strict JSON: NaN becomes None."""
        return {name: column for name, column in super().to_dict().items() if column is not None}

    def _rows(self, order: Array, names: Sequence[str]) -> list[list[Any]]:
        columns = [plain(getattr(self, name)[order]) for name in names]
        return [list(row) for row in zip(*columns, strict=True)]

    def _ranked(
        self, title: str, names: Sequence[str], ends: int | None, order: Array | None = None
    ) -> Table:
        """Number the rows in `order`, and show so many at each end, or all."""
        order = np.arange(len(self)) if order is None else order
        ranks, note = np.arange(len(order)), ""
        if ends is not None and len(order) > 2 * ends:
            ranks = np.r_[ranks[:ends], ranks[-ends:]]
            note = f"The best and the worst {ends} of {len(order):,}."
        rows = zip(ranks.tolist(), self._rows(order[ranks], names), strict=True)
        return Table(title, ["rank", *names], [[at + 1, *row] for at, row in rows], note, digits=3)


def for_frames(column: Array) -> Any:
    """Polars reads the type of a list's items, but keeps an array of objects opaque."""
    return column.tolist() if column.dtype.kind == "O" else column
