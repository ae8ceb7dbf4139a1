"""Selective search (Uijlings et al., 2013)."""

import math
from collections.abc import Iterable

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import one_of, real_number, whole_number
from regionkit._core import proposals as core
from regionkit.proposals.coefficients import COEFFICIENTS
from regionkit.proposals.pixels import as_bytes, as_image, without_alpha
from regionkit.proposals.ranges import Range
from regionkit.proposals.recipes import Ranking, Recipe, recipe_of
from regionkit.proposals.result import MergeTree, Proposals
from regionkit.proposals.strategy import Strategy

USUAL_MIN_SIDE: dict[Ranking, int] = {"fitted": 5, "random": 20}
WORKING_SIZE = 640
EVERY_BOX = 2**31 - 1


def selective_search(
    image: ArrayLike,
    mode: str | Iterable[Strategy] = "fast",
    max_boxes: int | None = None,
    *,
    min_side: int | None = None,
    max_aspect: float | None = None,
    working_size: int | None = WORKING_SIZE,
    ranking: Ranking | None = None,
    seed: int = 0,
    trees: bool = False,
    value_range: Range | None = None,
    channel_axis: int | None = None,
    has_alpha: bool = True,
) -> Proposals:
    """Propose boxes that may hold an object, best first, by merging similar regions.

    Args:
        image: Grey (H, W), RGB, or any other number of bands, which are averaged into three.
        mode: "single", "fast" or "quality", which give up to 1,000, 4,000 and 20,000 boxes; the
            published "paper-single", "paper-fast" or "paper-quality"; or a list of `Strategy`.
        max_boxes: Keeps only this many of the best.
        min_side: No box is narrower. It is 5 pixels, or 20 with the random ranking, unless given.
        max_aspect: No box is more than this many times longer than it is wide.
        working_size: A photo with more pixels than a square of this side is shrunk to that many.
            Boxes and masks are always in the original pixels. None works at full size.
        ranking: "fitted", or the paper's "random", which the paper modes use unless told.
        seed: Of the random ranking.
        trees: Also return each strategy's merge tree, which gives each box's mask.
        value_range: As in `felzenszwalb`.
        channel_axis: As in `felzenszwalb`.
        has_alpha: Whether the last of two or four channels is alpha, which is not used.
    """
    recipe = recipe_of(mode)
    ranking = one_of(recipe.ranking if ranking is None else ranking, "ranking", USUAL_MIN_SIDE)
    count = EVERY_BOX if max_boxes is None else whole_number(max_boxes, "max_boxes", 1)
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    image = as_image(image, "image", channel_axis)
    photo, value_range = as_bytes(without_alpha(image) if has_alpha else image, value_range)
    if min_side is None:
        min_side = min(USUAL_MIN_SIDE[ranking], *photo.shape[:2])
    search = prepared(photo, recipe, min_side, max_aspect, working_size)

    if ranking == "random":
        found = search.random(seed, min(count, EVERY_BOX), bool(trees))
    else:
        coefficients = [COEFFICIENTS[name] for name in core.FEATURES]
        found = search.fitted(coefficients, min(count, recipe.most_boxes), bool(trees))
    boxes, scores, sources, grown = found
    if not trees:
        return Proposals(boxes, scores, value_range=value_range)
    kept = zip(recipe.strategies, grown, strict=True)
    merge_trees = tuple(MergeTree(strategy, *tree) for strategy, tree in kept)
    return Proposals(boxes, scores, merge_trees, sources, value_range)


def prepared(
    photo: Array, recipe: Recipe, min_side: int, max_aspect: float | None, working_size: int | None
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
    return core.Search(photo, recipe.compiled, height, width, min_side, max_aspect)
