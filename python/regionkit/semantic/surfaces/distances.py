"""Hausdorff distance, HD95, average surface distance and surface Dice of arrays, in one call."""

from collections.abc import Callable
from functools import lru_cache

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.errors import InputError
from regionkit.semantic.black_and_white import WHITE, white_sides
from regionkit.semantic.cells import add_codes, empty_cells
from regionkit.semantic.class_axis import refuse_extra_axis
from regionkit.semantic.inputs import IgnoreIndex, classes_and_void, label_pair
from regionkit.semantic.pairs import Pairs, count_pairs
from regionkit.semantic.protocol import Protocol, make_protocol
from regionkit.semantic.surfaces.comparison import Convention, Spacing
from regionkit.semantic.surfaces.regions import Regions
from regionkit.semantic.surfaces.result import SurfaceDistances
from regionkit.semantic.surfaces.scorer import SurfaceScorer, Tolerance

__all__ = ["SurfaceDistances", "surface_distances"]


def surface_distances(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    spacing: Spacing = None,
    convention: Convention = "monai",
    tolerance: Tolerance = 1.0,
    *,
    percentile: float = 95,
    regions: Regions | None = None,
    include_background: bool = False,
    ignore_index: IgnoreIndex = "auto",
) -> SurfaceDistances:
    """Measure how far each class's predicted surface is from its true one, in one case.

    Parameters
    ----------
    pred, truth
        The labels of one image or volume, as arrays or tensors of one shape.
    num_classes
        The classes are 0 to `num_classes - 1`. Any other value but void is a `ValueError`.
    spacing
        A voxel's size: one number, or one for each axis in the array's order. By default 1.
    convention
        Whose definitions to follow: "monai", "medpy" or "deepmind".
    tolerance
        For the surface Dice, in the spacing's unit: one number, a list with one for each class, or
        a mapping from each class or region.
    percentile
        From 0 to 100, for the result's `hd_percentile`.
    regions
        Score these in place of the classes: each name with the classes that it joins.
    include_background
        Score class 0 too.
    ignore_index
        The void value: by default 255, unless that is a class. Where the truth is void, neither
        side has any class.

    Returns
    -------
    SurfaceDistances
        With `hd`, `hd95`, `assd`, `nsd` and `dice`, each indexed by class.

    Examples
    --------
    >>> import numpy as np
    >>> import regionkit as rk
    >>> truth = np.zeros((20, 20, 20), np.uint8)
    >>> truth[5:15, 5:15, 5:15] = 1
    >>> pred = np.roll(truth, 2, axis=0)
    >>> result = rk.surface_distances(pred, truth, 2, spacing=(3, 1, 1))
    >>> result.hd.tolist(), result.dice.tolist()
    ([nan, 6.0], [nan, 0.8])
    """
    count, _ = classes_and_void(num_classes, ignore_index)
    options = convention, tolerance, percentile
    is_hashable = regions is None and all(isinstance(x, (str, int, float)) for x in options)
    scorer = (_cached_scorer if is_hashable else _scorer)(
        count, ignore_index, *options, regions, bool(include_background)
    )
    pred, truth = label_pair(_one_case(pred, "pred"), _one_case(truth, "truth"))
    if truth.ndim == 3 and spacing is None:
        _refuse_channels(pred, truth, count)
    result = scorer(pred, truth, spacing)
    # A mask of 0 and 255 looks like one with no class.
    overlaps = zip(scorer.classes, result.dice.tolist(), strict=True)
    is_blank = not any(dice > 0 and 0 not in classes for classes, dice in overlaps)
    if is_blank and ignore_index == "auto" and WHITE in (pred.max(), truth.max()):
        _refuse_white(pred, truth, scorer.protocol)
    return result


def _scorer(
    count: int,
    ignore_index: IgnoreIndex,
    convention: Convention,
    tolerance: Tolerance,
    percentile: float,
    regions: Regions | None,
    include_background: bool,
) -> SurfaceScorer:
    protocol = make_protocol(count, ignore_index)
    return SurfaceScorer(protocol, convention, tolerance, percentile, regions, include_background)


_cached_scorer: Callable[..., SurfaceScorer] = lru_cache(maxsize=16, typed=True)(_scorer)


def _one_case(value: ArrayLike, name: str) -> ArrayLike:
    if isinstance(value, list | tuple) and value and getattr(value[0], "ndim", 0) > 1:
        raise InputError(f"{name} is a list: give one case at a time, or stack a volume's slices")
    return value


def _refuse_white(pred: Array, truth: Array, protocol: Protocol) -> None:
    cells = empty_cells(protocol.num_classes)
    codes = protocol.decode(Pairs.stack([count_pairs(pred, truth)]))
    add_codes(cells, codes.pred, codes.truth, codes.pixels)
    white_sides(cells, protocol, (), is_one_call=True)


def _refuse_channels(pred: Array, truth: Array, num_classes: int) -> None:
    try:
        refuse_extra_axis(pred, truth, num_classes)
    except InputError:
        raise InputError(
            f"pred and truth of shape {truth.shape} seem to have an axis of classes or colours: "
            "give labels, as from argmax. If they are volumes of labels, give their spacing"
        ) from None
