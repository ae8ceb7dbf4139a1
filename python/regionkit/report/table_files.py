"""Any result's tables as CSV, Markdown or LaTeX, in which names stay text."""

import dataclasses
import io
import json
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from regionkit._base.checks import whole_number
from regionkit._base.results import Result
from regionkit._base.tables import Table
from regionkit.io.delimited import write_delimited
from regionkit.io.files import PathLike, by_suffix, writing


class Ranked(NamedTuple):
    """A column of scores: it gets an arrow, and its best three are marked."""

    best: Literal["high", "low"]
    symbol: str = ""  # LaTeX that stands for the column's name


class _Markup(NamedTuple):
    escape: Callable[[str], str]
    marks: Sequence[str]  # for the first, second and third place
    heading: Callable[[str, Ranked], str]


Ranking: TypeAlias = Mapping[
    str, Ranked
]  # by the name of a column, or by the title of a table of them

_LEGEND = "Bold is best, underlined second and italic third."
_GREEK = {  # pdfLaTeX has these letters only in mathematics
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}
_LATEX_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        **{char: f"{{{char}}}" for char in "[*"},  # the line break before a row would take these
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",  # other fonts curl it, and babel takes it for an accent
        **{c: f"$\\{name.lower() if c.islower() else name.title()}$" for c, name in _GREEK.items()},
    }
)


def write_scores(
    path: PathLike,
    result: Result,
    record: Table,
    for_readers: Sequence[Table],
    ranking: Ranking,
    digits: int,
) -> None:
    """Write `result` as JSON, `record` as CSV, or the tables `for_readers` as Markdown or LaTeX."""
    places = whole_number(digits, "digits", 1, 15)
    rounded = [dataclasses.replace(table, digits=places) for table in for_readers]
    formats = {
        ".csv": lambda: as_csv(record),
        ".json": lambda: json.dumps(result.to_dict(), allow_nan=False) + "\n",
        ".md": lambda: as_markdown(rounded, ranking),
        ".tex": lambda: as_latex(rounded, ranking),
    }
    _write(path, by_suffix(path, formats)())


def write_csv(path: PathLike, table: Table) -> None:
    """Write one table to a `.csv` file."""
    _write(path, by_suffix(path, {".csv": as_csv})(table))


def as_csv(table: Table) -> str:
    """Write a table with every digit of its numbers. Missing values are empty cells."""
    rows = [[None if cell != cell else cell for cell in row] for row in table.rows]  # NaN
    columns = {name: [row[at] for row in rows] for at, name in enumerate(table.columns)}
    write_delimited(file := io.BytesIO(), columns, ",")
    return file.getvalue().decode()


def as_markdown(tables: Sequence[Table], ranking: Ranking | None = None) -> str:
    """Write each table under its title."""
    blocks = []
    for table in tables:
        rule = [":---" if is_text else "---:" for is_text in table.text_columns()]
        header, *rows = _grid(table, _MARKDOWN, ranking or {})
        blocks += [
            f"### {_markdown_text(table.cell_text(table.title))}",
            "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)),
            _markdown_text(table.cell_text(table.note)),
        ]
    return "\n\n".join(filter(None, [*blocks, _LEGEND if ranking else ""])) + "\n"


def as_latex(tables: Sequence[Table], ranking: Ranking | None = None) -> str:
    """Write one `tabular` that needs no package: the tables side by side, joined on column one."""
    grids = [_grid(table, _LATEX, ranking or {}) for table in tables]
    titles, header = [""], grids[0][0][:1]
    rows = {row[0]: [row[0]] for grid in grids for row in grid[1:]}
    for table, ((_, *columns), *body) in zip(tables, grids, strict=True):
        title = _latex_text(table.cell_text(table.title))
        titles.append(rf"\multicolumn{{{len(columns)}}}{{|c}}{{{title}}}")
        header += columns
        cells = {key: rest for key, *rest in body}
        for key, row in rows.items():
            row += cells.get(key, ["-"] * len(columns))

    def lines(*some_rows: list[str]) -> list[str]:
        return [*(f"{' & '.join(row)} \\\\" for row in some_rows), r"\hline"]

    layout = "|".join(["l", *("c" * (len(table.columns) - 1) for table in tables)])
    comments = [table.cell_text(f"{table.title}: {table.note}") for table in tables if table.note]
    return "\n".join(
        [
            *(f"% {comment}" for comment in [*comments, *([_LEGEND] if ranking else [])]),
            rf"\begin{{tabular}}{{{layout}}}",
            r"\hline",
            *lines(titles, header),
            *lines(*rows.values()),
            "\\end{tabular}\n",
        ]
    )


def _write(path: PathLike, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode(errors="backslashreplace"))  # a file's name need not be Unicode


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", text)


def _latex_text(text: str) -> str:
    # Doubled, these would join into a dash or a quotation mark.
    return re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(_LATEX_ESCAPES))


_MARKDOWN = _Markup(
    _markdown_text,
    ("**{}**", "<ins>{}</ins>", "*{}*"),
    lambda name, column: f"{name} {'↑' if column.best == 'high' else '↓'}",
)
_LATEX = _Markup(
    _latex_text,
    (r"\textbf{{{}}}", r"\underline{{{}}}", r"\textit{{{}}}"),
    lambda name, column: (
        rf"{column.symbol or name} $\{'up' if column.best == 'high' else 'down'}arrow$"
    ),
)


def _grid(table: Table, markup: _Markup, ranking: Ranking) -> list[list[str]]:
    """Return the header and rows as markup. Numbers that print alike share a place."""
    escape, marks, heading = markup
    grid = [[escape(table.cell_text(cell)) for cell in row] for row in (table.columns, *table.rows)]
    for at, (column, is_text) in enumerate(zip(table.columns, table.text_columns(), strict=True)):
        if is_text or not (ranked := ranking.get(table.title) or ranking.get(column)):
            continue
        if table.title not in ranking:
            grid[0][at] = heading(grid[0][at], ranked)
        if len(table.rows) > 1:
            shown = {row[at] for row in grid[1:]} - {table.cell_text(None)}
            best = sorted(shown, key=float, reverse=ranked.best == "high")
            marked = {text: mark.format(text) for text, mark in zip(best, marks, strict=False)}
            for row in grid[1:]:
                row[at] = marked.get(row[at], row[at])
    return grid
