"""The table that every result shows itself in, as text or as HTML."""

import html
import math
import shutil
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

Cell: TypeAlias = str | int | float | None
GAP = "  "
PLAIN_WIDTH = 120  # of output that goes to no terminal


@dataclass(frozen=True)
class Table:
    """Rows under named columns. Text aligns left and numbers right; None and NaN show as `-`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    digits: int = 5

    def cell_text(self, cell: Cell) -> str:
        """Return a cell as one printable line."""
        if cell is None or (isinstance(cell, float) and math.isnan(cell)):
            return "-"
        return f"{cell:.{self.digits}f}" if isinstance(cell, float) else printable(str(cell))

    def text_columns(self) -> list[bool]:
        """Tell, for each column, whether it holds any text."""
        return [any(isinstance(row[i], str) for row in self.rows) for i in range(len(self.columns))]

    def __str__(self) -> str:
        """Fit the terminal. Columns with no room go on below, beside a copy of the first."""
        room = shutil.get_terminal_size((PLAIN_WIDTH, 0)).columns
        grid = [[self.cell_text(cell) for cell in row] for row in (self.columns, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        pads = [str.ljust if is_text else str.rjust for is_text in self.text_columns()]
        blocks = "\n\n".join(
            "\n".join(GAP.join(pads[i](row[i], widths[i]) for i in block).rstrip() for row in grid)
            for block in _blocks(widths, room)
        )
        note = textwrap.fill(
            printable(self.note), room, break_long_words=False, break_on_hyphens=False
        )
        text = "\n".join(filter(None, [printable(self.title), blocks, note]))
        # Redirected output is not UTF-8 on Windows, and an arrow must not cost a run its scores.
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return text.encode(encoding, "replace").decode(encoding)

    def _repr_html_(self) -> str:
        sides = ["left" if is_text else "right" for is_text in self.text_columns()]

        def line(tag: str, row: Sequence[Cell]) -> str:
            cells = (
                f'<{tag} style="text-align:{side}">{html.escape(self.cell_text(cell))}</{tag}>'
                for side, cell in zip(sides, row, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        return (
            f"<table><caption>{html.escape(printable(self.title))}</caption>"
            f"<thead>{line('th', self.columns)}</thead>"
            f"<tbody>{''.join(line('td', row) for row in self.rows)}</tbody></table>"
        ) + (f"<p>{html.escape(printable(self.note))}</p>" if self.note else "")


def _blocks(widths: list[int], room: int) -> list[list[int]]:
    blocks = [[0]]
    for at in range(1, len(widths)):
        block = blocks[-1]
        if len(block) > 1 and sum(widths[i] + len(GAP) for i in block) + widths[at] > room:
            blocks.append([0])
        blocks[-1].append(at)
    return blocks


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot drive a terminal or break a line."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
