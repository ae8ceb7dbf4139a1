"""Small text files, with an entry on each line."""

from collections.abc import Callable, Mapping
from functools import partial

from regionkit.io.files import PathLike, blaming
from regionkit.io.headers import Header, Roles, find_header, split_row
from regionkit.io.text import read_text


def read_lines(path: PathLike) -> dict[int, str]:
    """Return a file's lines by number, trimmed, less empty rows and `# comments`."""
    lines = _untrimmed_lines(path).items()
    return {number: line.strip().strip(",;").strip() for number, line in lines}


def read_columns(
    path: PathLike, spellings: Mapping[str, str], is_enough: Callable[[set[str]], bool]
) -> dict[int, dict[str, str]] | None:
    """Return each row's cells by role, or None if no line is a header with enough of the roles."""
    numbered = _untrimmed_lines(path)
    lines = list(numbered.values())

    def find_roles(cells: list[str], is_first: bool = False) -> Roles | None:
        roles = _find_roles(Header(cells, {}), spellings)
        # One familiar word is a header only on the first line, and not beside a number.
        is_header = len(roles) > 1 or (is_first and not lines[0][-1].isdigit())
        return roles if is_header and is_enough(set(roles)) else None

    with blaming(path):
        found = find_header(lines[:1], partial(find_roles, is_first=True))
        if (found := found or find_header(lines, find_roles)) is None:
            return None
        start, separator, header, roles = found
        rows = list(numbered.items())[start:]
        return {number: _by_role(row, separator, len(header), roles) for number, row in rows}


def _untrimmed_lines(path: PathLike) -> dict[int, str]:
    with blaming(path):
        lines = enumerate(read_text(path).splitlines(), 1)
    return {
        number: line
        for number, line in lines
        if line.strip().strip(",; \t") and not line.strip().startswith("# ")
    }


def _find_roles(header: Header, spellings: Mapping[str, str]) -> Roles:
    roles: Roles = {}
    for role, words in spellings.items():
        free = (at for at in map(header.find, words.split()) if at not in roles.values())
        if (at := next((at for at in free if at is not None), None)) is not None:
            roles[role] = at
    return roles


def _by_role(line: str, separator: str, columns: int, roles: Roles) -> dict[str, str]:
    """The last column takes the rest of the line, so it needs no quotes."""
    cells = split_row(line, separator) + [""] * columns
    cells[columns - 1] = separator.join(filter(None, cells[columns - 1 :]))
    return {role: cells[at].replace("\xa0", " ").strip() for role, at in roles.items()}
