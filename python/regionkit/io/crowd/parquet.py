"""Parquet, through the pyarrow extra."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit._lazy import needs_extra
from regionkit.consensus.ids import Ids
from regionkit.io.delimited import Cells
from regionkit.io.headers import NUMBER_ROLES, Roles

with needs_extra("parquet", "Parquet"):
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq


def read_parquet(path: Path, find_roles: Callable[[list[str]], Roles | None]) -> Cells | None:
    """Read the columns that `find_roles` recognises. A null is an empty cell."""
    try:
        with path.open("rb") as file:
            source = pq.ParquetFile(file)
            header = source.schema_arrow.names
            if not (roles := find_roles(header)):
                return None
            table = source.read([header[at] for at in roles.values()], use_threads=False)
        columns = {role: table[header[at]] for role, at in roles.items()}
        texts = {role: _ids(column) for role, column in columns.items() if role not in NUMBER_ROLES}
        number_roles = tuple(role for role in roles if role in NUMBER_ROLES)
        numbers = np.empty((len(table), len(number_roles)))
        for at, role in enumerate(number_roles):
            numbers[:, at] = _numbers(columns[role], header[roles[role]])
    except pa.ArrowException as error:
        raise InputError(error) from error
    return Cells(np.arange(1, len(table) + 1), texts, numbers, number_roles)


def write_parquet(file: BinaryIO, columns: Mapping[str, Array | list[Any]]) -> None:
    """Write columns under their names."""
    pq.write_table(pa.table(dict(columns)), file)


def _ids(column: Any) -> Ids:
    coded = column.cast(pa.large_string()).combine_chunks().dictionary_encode()
    return Ids.of(coded.dictionary.to_pylist(), "ids").take(coded.indices.fill_null(-1).to_numpy())


def _numbers(column: Any, name: str) -> Any:
    try:
        numbers = column.cast(pa.float64())
        row = pc.index(pc.is_nan(numbers), True).as_py()
    except pa.ArrowInvalid:
        row, end = 0, len(column)
        while end - row > 1:  # Arrow does not say which row it refused
            middle = (row + end) // 2
            try:
                column[row:middle].cast(pa.float64())
                row = middle
            except pa.ArrowInvalid:
                end = middle
    if row >= 0:
        raise InputError(f"row {row + 1}, column {name}: '{column[row]}' is not a finite number")
    return numbers.to_numpy()
