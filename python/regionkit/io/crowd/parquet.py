"""Parquet, through the pyarrow extra."""

import contextlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit._base.lazy import needs_extra
from regionkit.io.delimited import Cells, Coded
from regionkit.io.files import decoding
from regionkit.io.headers import NUMBER_ROLES, RoleFinder

with needs_extra("parquet", "Parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq


def read_parquet(path: Path, find_roles: RoleFinder) -> Cells | None:
    """Read the columns that `find_roles` recognises. A null or NaN is an empty cell."""
    with decoding():
        schema = pq.read_schema(path)
    if not (roles := find_roles(header := schema.names)):
        return None
    with decoding():
        table = _read_columns(path, [header[at] for at in roles.values()])
        columns = {role: table[header[at]] for role, at in roles.items()}
        texts = {role: _ids(column) for role, column in columns.items() if role not in NUMBER_ROLES}
        number_roles = [role for role in roles if role in NUMBER_ROLES]
        numbers = np.empty((len(table), len(number_roles)))
        for at, role in enumerate(number_roles):
            numbers[:, at] = _numbers(columns[role], header[roles[role]])
    rows = np.arange(1, len(table) + 1)
    numeric = {at for at, kind in enumerate(schema.types) if pa.types.is_primitive(kind)}
    return Cells(header, roles, rows, texts, numbers, numeric, partial(_read_others, path))


def column_names(file: BinaryIO) -> list[str]:
    """Read a file's header."""
    with decoding():
        return list(pq.read_schema(file).names)


def write_parquet(file: BinaryIO, columns: Mapping[str, Array | list[Any]]) -> None:
    """Write columns under their names."""
    pq.write_table(pa.table(dict(columns)), file)


def _read_columns(path: Path, names: list[str]) -> Any:
    with path.open("rb") as file:
        return pq.ParquetFile(file).read(names, use_threads=False)


def _read_others(path: Path, positions: list[int]) -> dict[int, Coded]:
    """Lists, records and bytes are left out: they are no text."""
    with decoding():
        schema = pq.read_schema(path)
        names = {at: schema.names[at] for at in positions if _is_simple(schema.types[at])}
        table = _read_columns(path, list(names.values()))
        return {at: _coded(table[name]) for at, name in names.items()}


def _is_simple(kind: Any) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or "extension" in str(kind))


def _coded(column: Any) -> Coded:
    coded = column.cast(pa.large_string()).fill_null("").combine_chunks().dictionary_encode()
    return Coded(coded.indices.to_numpy(), coded.dictionary.to_pylist())


def _ids(column: Any) -> Ids:
    codes, names = _coded(column)
    return Ids.of(names, "ids").take(codes)


def _numbers(column: Any, name: str) -> Any:
    with contextlib.suppress(pa.ArrowInvalid):
        return column.cast(pa.float64()).to_numpy()
    row, end = 0, len(column)
    while end - row > 1:  # Arrow does not say which row it refused
        middle = (row + end) // 2
        try:
            column[row:middle].cast(pa.float64())
            row = middle
        except pa.ArrowInvalid:
            end = middle
    raise InputError(f"row {row + 1}, column {name}: '{column[row]}' is not a finite number")
