"""Surface distances under a protocol, for the function, the meter and the folder run."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from regionkit._base.arrays import Array, as_array
from regionkit._base.checks import listing, one_of, real_number
from regionkit._base.errors import InputError
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.surfaces.comparison import (
    CONVENTIONS,
    Comparison,
    Convention,
    Spacing,
    checked_spacing,
    compare,
    float32_limit,
)
from regionkit.semantic.surfaces.regions import Regions, checked_regions, member_table
from regionkit.semantic.surfaces.result import SurfaceDistances

# One for all, one for each class or region in order, or one for each by its number or name.
Tolerance: TypeAlias = float | Sequence[float] | Mapping[Any, float] | Array


class SurfaceScorer:
    """Checks the options once, and then scores cases whose values are as `protocol` reads them."""

    def __init__(
        self,
        protocol: Protocol,
        convention: Convention = "monai",
        tolerance: Tolerance = 1.0,
        percentile: float = 95,
        regions: Regions | None = None,
        include_background: bool = False,
    ) -> None:
        count, void = protocol.num_classes, protocol.void
        self.classes: list[tuple[int, ...]]  # of each entry of the result; none if it is left out
        if regions is None:
            left_out = {void} if include_background else {void, 0}
            self.names = protocol.names
            self.classes = [() if label in left_out else (label,) for label in range(count)]
        elif include_background:
            raise InputError("give regions or include_background, not both: a region may list 0")
        else:
            named = checked_regions(regions, count)
            self.names, self.classes = tuple(named), list(named.values())
        self.protocol = protocol
        self.convention = one_of(convention, "convention", CONVENTIONS)
        self.percentile = real_number(percentile, "percentile", 0, 100)
        self.tolerance = self._checked_tolerance(tolerance)
        is_rounded = convention == "monai"
        self._limits = [float32_limit(t) if is_rounded and t > 0 else t for t in self.tolerance]
        void_codes = [count] if void is None or not 0 <= void < count else [count, void]
        self._members = (
            member_table(protocol.pred.table, self.classes),
            member_table(protocol.truth.table, self.classes, void_codes),
        )

    def __call__(self, pred: Array, truth: Array, spacing: Spacing = None) -> SurfaceDistances:
        """Score one case: two arrays of integers or bools, of one shape and in any memory order."""
        shape = _case_shape(truth.shape, spacing)
        sizes = checked_spacing(spacing, len(shape))
        found = compare(
            pred.reshape(shape),
            truth.reshape(shape),
            self._members,
            sizes,
            self.convention,
            self._limits,
            (95, self.percentile),
        )
        if found is None:
            self.protocol.pred.check(np.unique(pred), "pred")
            self.protocol.truth.refuse(pred[:0], truth)
        diagonal = math.hypot(*(length * size for length, size in zip(shape, sizes, strict=True)))
        scores = np.array([_scores(region, diagonal) for region in found]).T.copy()
        missed = np.array([region.true_voxels > 0 == region.pred_voxels for region in found])
        extra = np.array([region.pred_voxels > 0 == region.true_voxels for region in found])
        dice, hd, hd95, hd_percentile, assd, forward, backward, nsd = scores
        return SurfaceDistances(
            self.names, dice, hd, hd95, hd_percentile, assd, forward, backward, nsd, missed, extra,
            self.convention, self.percentile, self.tolerance, sizes,
        )  # fmt: skip

    def _checked_tolerance(self, tolerance: Tolerance) -> tuple[float, ...]:
        """Return a tolerance for each entry of the result; NaN for one that is not scored."""
        scored = [at for at, classes in enumerate(self.classes) if classes]
        if isinstance(tolerance, Mapping):
            places = {str(at): at for at in range(len(self.names))}
            places |= {name: at for at, name in enumerate(self.names)}
            if unknown := [key for key in tolerance if str(key) not in places]:
                raise InputError(f"tolerance has {listing(unknown)}, which is no class or region")
            given = {places[str(key)]: value for key, value in tolerance.items()}
            if missing := [self.names[at] for at in scored if at not in given]:
                raise InputError(f"tolerance has no value for {listing(missing)}")
        elif (values := as_array(tolerance, "tolerance")).ndim == 0:
            given = dict.fromkeys(scored, values.item())
        elif values.shape == (len(self.names),):
            given = dict(enumerate(values.tolist()))
        elif values.shape == (len(scored),):
            given = dict(zip(scored, values.tolist(), strict=True))
        else:
            raise InputError(
                f"tolerance must be one number, or one for each of the {len(scored)} classes or "
                f"regions that are scored, not {values.size}"
            )
        return tuple(
            real_number(given[at], "tolerance") if classes else math.nan
            for at, classes in enumerate(self.classes)
        )


def _case_shape(shape: tuple[int, ...], spacing: Spacing) -> tuple[int, ...]:
    """Drop spare axes of length 1. One slice is a picture, unless the spacing gives its depth."""
    kept = list(shape)
    axes = 3 if len(shape) > 2 and spacing is not None and np.size(spacing) > 2 else 2
    while len(kept) > axes and 1 in kept:
        kept.remove(1)
    if len(kept) not in (2, 3):
        raise InputError(
            f"surface distances need one image or volume of labels, not shape {shape}: give a "
            "batch one case at a time, and logits or one-hot masks after argmax"
        )
    return tuple(kept)


def _scores(region: Comparison, diagonal: float) -> list[float]:
    voxels = region.pred_voxels + region.true_voxels
    if not (region.pred_voxels and region.true_voxels):
        return [0.0, *[diagonal] * 6, 0.0] if voxels else [math.nan] * 8
    return [
        2 * region.shared_voxels / voxels,
        region.hd,
        region.percentile(0),
        region.percentile(1),
        region.assd,
        region.forward.mean,
        region.backward.mean,
        region.nsd,
    ]
