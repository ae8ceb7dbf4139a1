"""Human correction efforts (Qin et al., ECCV 2022), a pixel and a click at a time."""

from fractions import Fraction
from itertools import groupby

import numpy as np

from regionkit.reference.foreground import Map
from regionkit.reference.foreground_shapes import AROUND, SIDES, Pixel, regions

_COMPASS = "E", "NE", "N", "NW", "W", "SW", "S", "SE"
# Where scikit-image departs from Zhang and Suen: the passes that remove a pixel, by its neighbours.
_DEPARTURES = {
    frozenset(neighbours.split("+")): passes
    for passes, cases in {
        (0, 1): "N+E E+S S+W W+N",
        (): "SE+S W+NW",
        (0,): "NW+N N+NE NE+E NW+N+E N+NE+E W+NW+N W+N+NE S+W+NW SW+W+N SW+W+N+NE",
        (1,): "E+SE S+SW SW+W N+E+SE E+SE+S E+S+SW SE+S+W S+SW+W NE+E+S+SW",
    }.items()
    for neighbours in cases.split()
}


def correction_effort(pred: Map, truth: Map, relax: int = 5, tolerance: float = 2) -> int:
    """Count the clicks that turn one map of bools into the other, up to `relax` pixels."""
    shallow = ~(pred | truth)
    for _ in range(relax):
        shallow = _grown(shallow)
    extra, missed = pred & ~truth & ~shallow, truth & ~pred & ~shallow
    for _ in range(relax):
        extra, missed = _grown(extra) & ~truth, _grown(missed) & ~pred
    extra, missed = extra & pred, (missed & truth) | (skeleton(truth) & ~pred)
    kept = (pred & truth) | missed
    return _clicks(extra, kept, tolerance) + _clicks(missed, ~(kept | extra), tolerance)


def skeleton(mask: Map) -> Map:
    """Thin a map of bools as scikit-image does."""
    codes = [{name for bit, name in enumerate(_COMPASS) if code >> bit & 1} for code in range(256)]
    removed = np.array([[_removes(turn, ring) for ring in codes] for turn in (0, 1)])
    before = None
    while before is None or (before != mask).any():
        before = mask
        for turn in 0, 1:
            code = sum(_shifted(mask, step).astype(int) << bit for bit, step in enumerate(AROUND))
            mask = mask & ~removed[turn, code]
    return mask


def _removes(turn: int, ring: set[str]) -> bool:
    if frozenset(ring) in _DEPARTURES:
        return turn in _DEPARTURES[frozenset(ring)]
    arcs = sum(name in ring and _COMPASS[at - 1] not in ring for at, name in enumerate(_COMPASS))
    spared = ("NES", "ESW") if turn == 0 else ("NEW", "NSW")
    return 2 <= len(ring) <= 6 and arcs == 1 and not any(set(three) <= ring for three in spared)


def _shifted(mask: Map, step: Pixel) -> Map:
    (height, width), (dy, dx) = mask.shape, step
    return np.pad(mask, 1)[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]


def _grown(mask: Map) -> Map:
    return np.asarray(np.any([mask, *(_shifted(mask, step) for step in SIDES)], axis=0))


def _clicks(wrong: Map, must_stay: Map, tolerance: float) -> int:
    to_cut = {(y, x) for y, x in np.argwhere(_grown(must_stay)).tolist()}
    gaps = regions(np.pad(~wrong, 1, constant_values=True), SIDES)[1:]  # the first is the outside
    beside_holes = [(gap[0][0] - 1, gap[0][1] - 2) for gap in reversed(gaps)]
    clicks = 0
    for region in regions(wrong, AROUND):
        pixels, corners = set(region), 0
        for start, outside in [(region[0], 4), *((p, 0) for p in beside_holes if p in pixels)]:
            cuts = _take_cuts(_outline(pixels, start, outside), to_cut)
            corners += sum(_count_corners(cut, Fraction(tolerance) ** 2) for cut in cuts)
        clicks += corners or 1
    return clicks


def _outline(pixels: set[Pixel], start: Pixel, outside: int) -> list[Pixel]:
    """Follow a border (Suzuki and Abe, 1985). `outside` is a direction from its start."""

    def first_set(pixel: Pixel, back: int, turn: int) -> Pixel:
        steps = (AROUND[(back + turn * count) % 8] for count in range(1, 9))
        return next(
            (p for dy, dx in steps if (p := (pixel[0] + dy, pixel[1] + dx)) in pixels), pixel
        )

    path = [first_set(start, outside, -1), start]
    while len(pixels) > 1 and (len(path) == 2 or path[-2:] != path[:2]):
        (y0, x0), (y, x) = path[-2:]
        path.append(first_set((y, x), AROUND.index((y0 - y, x0 - x)), 1))
    return path[1:-1] or [start]


def _take_cuts(outline: list[Pixel], to_cut: set[Pixel]) -> list[list[Pixel]]:
    def take(pixel: Pixel) -> bool:
        was_there = pixel in to_cut
        to_cut.discard(pixel)
        return was_there

    cuts = [list(stretch) for is_cut, stretch in groupby(outline, take) if is_cut]
    if len(cuts) > 1 and np.abs(np.subtract(cuts[0][0], cuts[-1][-1])).max() == 1:
        return [*cuts[1:-1], cuts[-1] + cuts[0][::-1]]
    return cuts


def _count_corners(path: list[Pixel], limit: Fraction) -> int:
    """Simplify as OpenCV does: by Douglas and Peucker, and then one sweep for flat corners."""
    corners = _simplified(path, limit)
    count, at = len(corners), 1
    while at < len(corners) - 1:
        before, corner, after = np.array(corners[at - 1 : at + 2])
        is_slanted, goes_on = (before != after).all(), (corner - before) @ (after - corner) >= 0
        is_flat = (
            is_slanted
            and goes_on
            and _squared_gap(corners[at], corners[at - 1], corners[at + 1]) <= limit / 2
        )
        count, at = count - int(is_flat), at + 1 + int(is_flat)
    return count


def _simplified(path: list[Pixel], limit: Fraction) -> list[Pixel]:
    gaps = [_squared_gap(pixel, path[0], path[-1]) for pixel in path[1:-1]]
    if not gaps or max(gaps) <= limit:
        return [path[0], path[-1]][: len(path)]
    split = 1 + gaps.index(max(gaps))
    return _simplified(path[: split + 1], limit)[:-1] + _simplified(path[split:], limit)


def _squared_gap(pixel: Pixel, start: Pixel, end: Pixel) -> Fraction:
    """From a pixel to the nearest point of a segment."""
    y, x, dy, dx = pixel[0] - start[0], pixel[1] - start[1], end[0] - start[0], end[1] - start[1]
    along = min(max(Fraction(y * dy + x * dx, dy * dy + dx * dx), Fraction(0)), Fraction(1))
    return (y - along * dy) ** 2 + (x - along * dx) ** 2
