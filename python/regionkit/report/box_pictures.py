"""Drawing functions for boxes. Each returns a new Pillow image."""

from collections.abc import Callable, Iterable
from itertools import cycle

import numpy as np
from PIL import Image, ImageDraw

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit.consensus import Consensus
from regionkit.consensus.columns import are_fractions, box_column
from regionkit.report.canvas import (
    BLUE,
    GREY,
    GROUP_COLOURS,
    LINE_COLOURS,
    ORANGE,
    PALE,
    WHITE,
    Colour,
    as_picture,
    side_by_side,
)
from regionkit.report.legends import add_tags, person_colours, with_names

PANEL_SIZE = 480


def draw_proposals(image: ArrayLike, boxes: ArrayLike, count: int = 10) -> Image.Image:
    """Draw the first `count` of `boxes` on `image`.

    Parameters
    ----------
    image
        A photo.
    boxes
        (N, 4) corners, best first.
    count
        How many to draw.

    Returns
    -------
    PIL.Image.Image
        A new picture.

    Examples
    --------
    >>> from regionkit import report
    >>> from regionkit.datasets.synthetic import make_scene
    >>> scene = make_scene()
    >>> report.draw_proposals(scene.photo, scene.boxes, count=3).size
    (480, 360)
    """
    best = box_column(boxes, "boxes")[: whole_number(count, "count")]
    return _outlined(as_picture(image), best, cycle(LINE_COLOURS))


def draw_matches(objects: ArrayLike, closest: ArrayLike, photo: ArrayLike = None) -> Image.Image:
    """Draw annotated objects, and the proposal that comes closest to each.

    Parameters
    ----------
    objects, closest
        (N, 4) corners of the objects, and of their closest proposals.
    photo
        The photo to draw on; by default a blank.

    Returns
    -------
    PIL.Image.Image
        A new picture.

    Examples
    --------
    >>> from regionkit import report
    >>> from regionkit.datasets.synthetic import make_scene
    >>> scene = make_scene()
    >>> report.draw_matches(scene.boxes, scene.boxes + 4, scene.photo).save("matches.png")
    """
    objects, closest = box_column(objects, "objects"), box_column(closest, "closest")
    backdrop, to_panel = _backdrop(photo, np.vstack([objects, closest]))
    colours = [BLUE] * len(objects) + [ORANGE] * len(closest)
    picture = _outlined(backdrop, to_panel(np.vstack([objects, closest])), colours)
    return side_by_side({"Objects (blue), closest proposals (orange)": picture})


def draw_consensus(
    boxes: ArrayLike, consensus: Consensus, image_id: object = None, photo: ArrayLike = None
) -> Image.Image:
    """Draw one image's crowd boxes as drawn, as grouped and as merged.

    Each person has a colour. A drawn box shows its label if the consensus does not have the same.

    Parameters
    ----------
    boxes
        What `aggregate_boxes` was given.
    consensus
        What it returned.
    image_id
        The image to show; by default the most disputed one.
    photo
        The photo to draw on; by default a blank.

    Returns
    -------
    PIL.Image.Image
        A new picture.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 10], [50, 50, 60, 60], [0, 0, 10, 10]]
    >>> result = rk.aggregate_boxes(boxes, annotators=["ann", "bob", "bob", "cy"])
    >>> report.draw_consensus(boxes, result).save("consensus.png")
    """
    boxes = box_column(boxes, "boxes")
    if len(boxes) != len(consensus.group):
        raise InputError(f"boxes has {len(boxes)} rows, but {len(consensus.group)} were merged")
    known = consensus.review.image.tolist()
    if image_id is None and known:
        image_id = known[0]
    if image_id not in known:
        raise InputError(f"image_id is {image_id!r}, which is not among the consensus's images")

    rows = np.flatnonzero(consensus.images == image_id)
    dropped_rows = np.flatnonzero(consensus.dropped.images == image_id)
    kept = np.flatnonzero(np.isin(consensus.group, rows))
    shown = np.r_[kept, np.flatnonzero(np.isin(consensus.dropped.group, dropped_rows))]
    backdrop, to_panel = _backdrop(photo, boxes[shown], are_fractions(boxes))
    drawn, merged = to_panel(boxes[shown]), to_panel(consensus.boxes[rows])

    legend, by_person = person_colours(consensus.drawn_by, shown)
    as_drawn = _outlined(backdrop, drawn, by_person, thin=True)
    if len(consensus.drawn_as):  # only where the consensus does not say the same
        given, agreed = consensus.drawn_as.take(shown).values(), consensus.group[kept]
        is_said = np.zeros(len(shown), bool)
        is_said[: len(kept)] = given[: len(kept)] == consensus.labels[agreed]
        is_said |= len(consensus.drawn_as.names) == 1
        add_tags(
            as_drawn,
            drawn,
            [None if s else x for s, x in zip(is_said, given, strict=True)],
            by_person,
        )

    colour_of = dict(zip(rows.tolist(), cycle(GROUP_COLOURS)))
    grouped = [colour_of[row] for row in consensus.group[kept]] + [GREY] * len(drawn)
    result = _outlined(backdrop, merged, colour_of.values())
    add_tags(result, merged, [_tag(consensus, row) for row in rows], colour_of.values())
    panels = {
        "As drawn": as_drawn,
        "Grouped; dropped in grey": _outlined(backdrop, drawn, grouped, thin=True),
        "Consensus": result,
    }
    return with_names(side_by_side(panels), legend)


def _tag(consensus: Consensus, row: int) -> str:
    label = "" if consensus.labels[row] is None else str(consensus.labels[row])
    return f"{label} {consensus.confidence[row]:.2f}".strip() if consensus.is_scored else label


def _backdrop(
    photo: ArrayLike, boxes: Array, in_fractions: bool = False
) -> tuple[Image.Image, Callable[[Array], Array]]:
    """Return a faded photo, or a blank that just holds `boxes`, and a map to its pixels."""
    corners = boxes.reshape(-1, 2) if len(boxes) else np.eye(2)
    picture = None if photo is None else as_picture(photo, "photo")
    margin = 0.04 * np.ptp(corners, axis=0).max() or 1
    origin = np.zeros(2) if picture else corners.min(axis=0) - margin
    extent = np.array(picture.size) if picture else np.ptp(corners, axis=0) + 2 * margin
    scale = PANEL_SIZE / extent.max()
    width, height = np.maximum(np.rint(extent * scale), 1).astype(int).tolist()
    backdrop = Image.new("RGB", (width, height), PALE)
    if picture:
        backdrop = Image.blend(backdrop, picture.resize(backdrop.size), 0.4)
    unit = np.tile(extent, 2) if picture and in_fractions else 1
    return backdrop, lambda rows: (rows * unit - np.tile(origin, 2)) * scale


def _outlined(
    backdrop: Image.Image, boxes: Array, colours: Iterable[Colour], thin: bool = False
) -> Image.Image:
    """Draw boxes on a copy of `backdrop`, the first on top."""
    picture = backdrop.copy()
    draw = ImageDraw.Draw(picture)
    width = 1 if thin else max(2, max(picture.size) // 200)
    near = np.sort(boxes.reshape(-1, 2, 2), axis=1).clip(-9 * width, max(picture.size) + 9 * width)
    for ((x1, y1), (x2, y2)), colour in reversed(list(zip(near.tolist(), colours, strict=False))):
        x2, y2 = max(x1, x2 - 1), max(y1, y2 - 1)  # Pillow's ends are inclusive
        if not thin:  # a white rim sets any colour off from any photo
            draw.rectangle((x1 - 1, y1 - 1, x2 + 1, y2 + 1), outline=WHITE, width=width + 2)
        draw.rectangle((x1, y1, x2, y2), outline=colour, width=width)
    return picture
