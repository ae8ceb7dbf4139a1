"""Selective search (Uijlings et al., 2013)."""

import math
from collections.abc import Iterable
from itertools import cycle

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number, whole_number
from regionkit._core import proposals as core
from regionkit.proposals.modes import Mode, resolve_mode
from regionkit.proposals.pixels import as_bytes, as_image, without_alpha
from regionkit.proposals.ranges import Range
from regionkit.proposals.ranking import RankingLike, resolve_ranking
from regionkit.proposals.result import MergeTree, Proposals
from regionkit.proposals.strategy import Strategy

MIN_SIDE, RANDOM_MIN_SIDE = 5, 20
ALL_BOXES = 2**31 - 1


def selective_search(
    image: ArrayLike,
    mode: str | Iterable[Strategy] = "fast",
    max_boxes: int | None = None,
    *,
    min_side: int | None = None,
    max_aspect: float | None = None,
    working_size: int | None = None,
    tiles: bool = True,
    ranking: RankingLike | None = None,
    seed: int = 0,
    trees: bool = False,
    value_range: Range | None = None,
    channel_axis: int | None = None,
    has_alpha: bool = True,
) -> Proposals:
    """Propose boxes that may hold an object, best first, by merging similar regions.

    Parameters
    ----------
    image
        Grey (H, W), RGB, or any other number of bands, which are averaged into three.
    mode
        "single", "fast" or "quality", which give up to 1,000, 4,000 and 20,000 boxes, and more
        beyond 512 x 512 pixels; the published "paper-single", "paper-fast" or "paper-quality";
        or a list of `Strategy`.
    max_boxes
        Keep only this many of the best.
    min_side
        No box is narrower. It is 5 pixels, or 20 with the random ranking, unless given.
    max_aspect
        No box is more than this many times longer than it is wide.
    working_size
        Shrink a larger photo to as many pixels as a square of this side, which is faster but
        loses small objects. Boxes and masks are always in the original pixels.
    tiles
        Whether a photo of more than 800 x 800 pixels is searched in overlapping tiles, at
        several scales. The random ranking never uses tiles.
    ranking
        "fitted", which learned from labelled boxes; a file from `fit_ranking`; or the paper's
        "random", which uses no labels and is the default of the paper modes.
    seed
        The seed of the random ranking.
    trees
        Also return each strategy's merge tree in each tile, which gives each box's mask.
    value_range, channel_axis
        As in `felzenszwalb`.
    has_alpha
        Whether the last of two or four channels is alpha, which is not used.

    Returns
    -------
    Proposals
        The boxes and their scores.

    Examples
    --------
    >>> import numpy as np
    >>> import regionkit as rk
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> found = rk.selective_search(image, max_boxes=10)
    >>> found.boxes.shape
    (10, 4)
    >>> rk.proposal_recall([found], [[[20, 10, 50, 40]]]).recall
    1.0
    """
    chosen = resolve_mode(mode)
    order = resolve_ranking(chosen.ranking if ranking is None else ranking)
    count = ALL_BOXES if max_boxes is None else whole_number(max_boxes, "max_boxes", 1)
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    image = as_image(image, "image", channel_axis)
    photo, value_range = as_bytes(without_alpha(image) if has_alpha else image, value_range)
    if min_side is None:
        min_side = min(RANDOM_MIN_SIDE if order == "random" else MIN_SIDE, *photo.shape[:2])
    search = make_search(photo, chosen, min_side, max_aspect, working_size, bool(tiles))

    count = min(count, ALL_BOXES)
    if order == "random":
        found = search.random(seed, count, bool(trees))
    else:
        found = search.fitted(order.weights, chosen.densities, count, bool(trees))
    boxes, scores, sources, arrays = found
    merge_trees = tuple(
        MergeTree(strategy, *tree, photo.shape[:2])
        for strategy, tree in zip(cycle(chosen.strategies), arrays)
    )
    return Proposals(boxes, scores, merge_trees, sources if trees else None, value_range)


def make_search(
    photo: Array,
    mode: Mode,
    min_side: int = MIN_SIDE,
    max_aspect: float | None = None,
    working_size: int | None = None,
    tiles: bool = True,
) -> core.Search:
    """Return the search of a photo from `as_bytes`, ready to be ranked."""
    height, width = photo.shape[:2]
    min_side = min(whole_number(min_side, "min_side"), core.MAX_SIDE + 1)
    max_aspect = math.inf if max_aspect is None else real_number(max_aspect, "max_aspect", 1)
    side = math.inf if working_size is None else whole_number(working_size, "working_size", 1)
    if height * width > side**2:
        photo = core.shrink(photo, math.sqrt(height * width) / side)
    if photo.shape[2] == 1:
        photo = photo.repeat(3, axis=2)
    return core.Search(photo, mode.rounds, height, width, min_side, max_aspect, tiles)
