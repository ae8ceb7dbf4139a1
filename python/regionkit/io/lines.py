"""Small text files, with an entry on each line."""

import csv
from collections.abc import Callable, Mapping

from regionkit._base.errors import InputError
from regionkit.io.delimited import HEAD_LINES, SEPARATORS
from regionkit.io.files import PathLike, blaming
from regionkit.io.headers import Header, Roles
from regionkit.io.text import read_text


def read_lines(path: PathLike) -> dict[int, str]:
    """Return a file's lines by number, trimmed, less empty rows and `# comments`."""
    lines = _untrimmed_lines(path).items()
    return {number: line.strip().strip(",;").strip() for number, line in lines}


def read_columns(
    path: PathLike, spellings: Mapping[str, str], is_enough: Callable[[set[str]], bool]
) -> dict[int, dict[str, str]] | None:
    """Return each row's cells by role, or None if no line is a header with enough of the roles."""
    lines = list(_untrimmed_lines(path).items())
    with blaming(path):
        for at, (_, line) in enumerate(lines[:HEAD_LINES]):
            for separator in SEPARATORS:
                header = _split(line, separator)
                roles = _find_roles(Header(header, {}), spellings)
                # Further down, or beside a number, one familiar word is an entry.
                if is_enough(set(roles)) and (
                    len(roles) > 1 or (at == 0 and not line[-1].isdigit())
                ):
                    return {
                        number: _by_role(row, separator, len(header), roles)
                        for number, row in lines[at + 1 :]
                    }
    return None


def _untrimmed_lines(path: PathLike) -> dict[int, str]:
    with blaming(path):
        lines = enumerate(read_text(path).splitlines(), 1)
    return {
        number: line
        for number, line in lines
        if line.strip().strip(",; \t") and not line.strip().startswith("# ")
    }


def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(error) from error


def _find_roles(header: Header, spellings: Mapping[str, str]) -> Roles:
    roles: Roles = {}
    for role, words in spellings.items():
        free = (at for at in map(header.find, words.split()) if at not in roles.values())
        if (at := next((at for at in free if at is not None), None)) is not None:
            roles[role] = at
    return roles


def _by_role(line: str, separator: str, columns: int, roles: Roles) -> dict[str, str]:
    """The last column takes the rest of the line, so it needs no quotes."""
    cells = _split(line, separator) + [""] * columns
    cells[columns - 1] = separator.join(filter(None, cells[columns - 1 :]))
    return {role: cells[at].replace("\xa0", " ").strip() for role, at in roles.items()}
