"""Keeping a CSV cell from being run as a formula by a spreadsheet."""

import re

# Apostrophes in front are guarded too, so that `from_text` gives every cell back as it was.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that starts like a formula and is not a plain number."""
    return f"'{cell}" if _needs_guard(cell) else cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def _needs_guard(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)
