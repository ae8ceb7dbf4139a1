"""CSV and TSV, as programs and spreadsheets save them."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.ids import MISSING, Ids
from regionkit._core import tables as core
from regionkit.io.headers import NUMBER_ROLES, RoleFinder, Roles, find_header, split_row
from regionkit.io.spreadsheet import as_text, from_text
from regionkit.io.text import read_text

HEAD_BYTES = 1 << 16  # the header must end within these
ROWS_AT_ONCE = 4096
NUMBER = re.compile(r"[-+]?[.,\d]+(e[-+]?\d+)?", re.IGNORECASE)


class Coded(NamedTuple):
    """A column of text: row i holds `values[codes[i]]`."""

    codes: Array
    values: list[str]


class Cells(NamedTuple):
    """The columns of a table that have a role."""

    header: list[str]
    roles: Roles
    rows: Array  # each row's number in the file
    texts: dict[str, Ids]
    numbers: Array  # NaN where a cell is empty
    numeric: set[int]  # the positions of all columns that start with a number
    read_others: Callable[[list[int]], dict[int, Coded]]  # reads more columns, by position

    @property
    def number_roles(self) -> tuple[str, ...]:
        """The role of each column of `numbers`."""
        return tuple(role for role in self.roles if role in NUMBER_ROLES)

    def filled(self, role: str) -> Ids:
        """Return a text column that must have no empty cell."""
        column = self.texts[role]
        if MISSING in column.codes:
            raise InputError(f"row {self.rows[column.codes.argmin()]}: has no {role}")
        return column


def read_delimited(path: Path, find_roles: RoleFinder) -> Cells | None:
    """Read the table under the first line in which `find_roles` recognises a header."""
    content = read_text(path)
    head = content[:HEAD_BYTES].encode().splitlines(keepends=True)
    lines = [line.decode() for line in head[: -1 if len(content) > HEAD_BYTES else None]]
    if (found := find_header(lines, find_roles)) is None:
        return None
    row, separator, header, roles = found
    read = partial(core.read_table, content, sum(map(len, head[:row])), separator, header, row)
    first = next(filter(any, (split_row(line, separator) for line in lines[row:])), [])
    numeric = {at for at, cell in enumerate(first) if NUMBER.fullmatch(cell.strip())}
    texts = {role: at for role, at in roles.items() if role not in NUMBER_ROLES}
    numbers = [at for role, at in roles.items() if role in NUMBER_ROLES]
    rows, coded, matrix = read([*texts.values()], numbers)

    def read_others(positions: list[int]) -> dict[int, Coded]:
        columns = read(positions, [])[1] if positions else []
        return dict(zip(positions, map(Coded._make, columns), strict=True))

    ids = dict(zip(texts, (_ids(*column) for column in coded), strict=True))
    return Cells(header, roles, rows, ids, matrix, numeric, read_others)


def write_delimited(
    file: BinaryIO, columns: Mapping[str, Array | list[Any]], separator: str, *, header: bool = True
) -> None:
    """Write columns of numbers or of ids under their names."""
    if header:
        file.write(core.format_rows([_cells([name]) for name in columns], separator))
    for start in range(0, max(map(len, columns.values())), ROWS_AT_ONCE):
        chunk = [_cells(column[start : start + ROWS_AT_ONCE]) for column in columns.values()]
        file.write(core.format_rows(chunk, separator))


def _cells(column: Array | list[Any]) -> Array | list[str]:
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        return column
    values = column if isinstance(column, list) else column.tolist()
    texts = {value: "" if value is None else _text(value) for value in set(values)}
    return list(map(texts.__getitem__, values))


def _text(value: object) -> str:
    return as_text(str(value)).encode(errors="backslashreplace").decode()


def _ids(codes: Array, names: list[str]) -> Ids:
    return Ids.of(list(map(from_text, names)), "ids").take(codes)
