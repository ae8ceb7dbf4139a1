"""One self-contained HTML page of tables, plots and pictures, of bounded size."""

import base64
import dataclasses
import html
import io
import warnings
from collections.abc import Iterable, Mapping
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING

from PIL import Image

from regionkit._base.tables import Cell, Table, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_BYTES = 4_800_000
MAX_ROWS = 1000
MAX_TEXT_LENGTH = 300
PICTURE_BOUNDS = 1200, 480
# How page.html begins, which tells a report from other pages.
REPORT_START = rb"<!doctype html>.{,199}content=\"default-src 'none'; img-src data:;"


def render_page(title: str, sections: Mapping[str, Iterable[str]]) -> bytes:
    """Fill the template with headed sections of HTML blocks, each taking a share of the room."""
    body, room = [], MAX_BYTES
    for place, (heading, blocks) in enumerate(sections.items()):
        kept, share = [], room // (len(sections) - place)
        for block in blocks:
            if (size := len(block.encode())) > share:
                kept.append("<p>The rest is left out, to keep this page small.</p>")
                break
            kept.append(block)
            share, room = share - size, room - size
        if kept:
            body.append(f"<h2>{heading}</h2>\n<section>{''.join(kept)}</section>")
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.substitute(title=title, body="\n".join(body)).encode()


def table_block(table: Table) -> str:
    """Return a table, or the start of a very long one."""
    rows = [list(map(_shortened, row)) for row in table.rows[:MAX_ROWS]]
    cut = f"The first {MAX_ROWS:,} of {len(table.rows):,} rows. " * (len(table.rows) > MAX_ROWS)
    shown = dataclasses.replace(table, rows=rows, note=cut + table.note)
    return f'<div class="table">{shown._repr_html_()}</div>'


def plot_block(figure: "Figure", description: str, has_caption: bool = False) -> str:
    """Return a plot as SVG, whose text the browser draws in fonts that cover every script."""
    import matplotlib

    file = io.BytesIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format="svg", metadata={"Date": None})
    caption = f"<figcaption>{_text(description)}</figcaption>" if has_caption else ""
    return f"<figure>{caption}{_image(file, 'svg+xml', description)}</figure>"


def picture_block(picture: Image.Image, caption: str) -> str:
    """Return a picture, shrunk to fit, under its caption."""
    picture.thumbnail(PICTURE_BOUNDS)
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=85, subsampling=0)
    image = _image(file, "jpeg", caption)
    return f'<figure class="picture"><figcaption>{_text(caption)}</figcaption>{image}</figure>'


def _image(file: io.BytesIO, kind: str, description: str) -> str:
    content = base64.b64encode(file.getvalue()).decode()
    return f'<img alt="{_text(description)}" src="data:image/{kind};base64,{content}">'


def _text(text: str) -> str:
    return html.escape(printable(str(_shortened(text))))


def _shortened(cell: Cell) -> Cell:
    return (
        f"{cell[:MAX_TEXT_LENGTH]}…"
        if isinstance(cell, str) and len(cell) > MAX_TEXT_LENGTH
        else cell
    )
