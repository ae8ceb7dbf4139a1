"""Words on pictures of boxes: a tag on each box, and who has which colour."""

import colorsys
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from regionkit._base.arrays import Array
from regionkit._base.ids import Ids
from regionkit._base.tables import printable
from regionkit.report.canvas import BLACK, BLUE, LINE_COLOURS, PALE, WHITE, Colour, with_legend

TEXT_SIZE, LINE_HEIGHT = 15, 18
MAX_TAGS, MAX_REPEATS, MAX_NAMES, MAX_LENGTH = 25, 4, 30, 24  # more would hide the picture


def person_colours(people: Ids, rows: Array) -> tuple[dict[str, Colour], list[Colour]]:
    """Return the colour of each author of these boxes, and of each box."""
    if not len(people):
        return {}, [BLUE] * len(rows)
    present, places = np.unique(people.codes[rows], return_inverse=True)
    # In a small team, each person has the same colour on every image.
    numbers = present.tolist() if len(people.names) <= len(LINE_COLOURS) else range(len(present))
    colours = list(map(_colour, numbers))
    legend = dict(zip(map(str, people.names[present]), colours, strict=True))
    return legend, [colours[place] for place in places]


def add_tags(
    picture: Image.Image, boxes: Array, texts: Iterable[object], colours: Iterable[Colour]
) -> None:
    """Write texts, rarest first, at their boxes' corners and clear of each other. None is none."""
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(TEXT_SIZE)
    rows = zip(boxes, texts, colours, strict=True)
    tags = [(box, _shortened(text), colour) for box, text, colour in rows if text not in (None, "")]
    uses, drawn = Counter(text for _, text, _ in tags), Counter[str]()
    taken: list[tuple[float, float, float]] = []
    for box, text, colour in sorted(tags, key=lambda tag: uses[tag[1]]):
        drawn[text] += 1
        if drawn[text] > MAX_REPEATS or len(taken) == MAX_TAGS:
            continue
        width = font.getlength(text) + 4
        left = max(min(box[0], box[2], picture.width - width), 0)
        top = max(min(box[1], box[3], picture.height) - LINE_HEIGHT, 0)
        while any(
            x < left + width and left < end and abs(y - top) < LINE_HEIGHT for x, end, y in taken
        ):
            top += LINE_HEIGHT
        taken.append((left, left + width, top))
        draw.rectangle((left, top, left + width, top + LINE_HEIGHT - 1), colour)
        is_light = np.dot(colour, (0.3, 0.6, 0.1)) > 135
        draw.text((left + 2, top), text, BLACK if is_light else WHITE, font)


def with_names(picture: Image.Image, colours: Mapping[str, Colour]) -> Image.Image:
    """Return the picture above a legend of the first people's colours."""
    entries = [(_shortened(name), colour) for name, colour in colours.items()][:MAX_NAMES]
    if len(colours) > MAX_NAMES:
        entries.append((f"and {len(colours) - MAX_NAMES:,} more", PALE))
    return with_legend(picture, entries) if entries else picture


def _colour(number: int) -> Colour:
    """After the safe colours, hues follow at the golden angle, dark and bright in turn."""
    if number < len(LINE_COLOURS):
        return LINE_COLOURS[number]
    shares = colorsys.hsv_to_rgb((number * 0.382 + 0.1) % 1, 0.9, 0.55 if number % 2 else 0.9)
    red, green, blue = (round(255 * share) for share in shares)
    return red, green, blue


def _shortened(text: object) -> str:
    line = printable(str(text))
    return line if len(line) <= MAX_LENGTH else f"{line[: MAX_LENGTH - 3]}..."
