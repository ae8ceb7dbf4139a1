"""Dice and surface distances of each case, averaged over its classes and then over the cases."""

from typing import Any, Self

import numpy as np

from regionkit._base.errors import InputError
from regionkit.semantic.encoding import plain_encoding
from regionkit.semantic.masks import Masks, as_classes
from regionkit.semantic.measures.measure import Batch, Measure, Option, Score
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import Areas, mean
from regionkit.semantic.surfaces.cases import CaseScores
from regionkit.semantic.surfaces.comparison import Convention, Spacing
from regionkit.semantic.surfaces.regions import Regions
from regionkit.semantic.surfaces.result import SurfaceDistances
from regionkit.semantic.surfaces.scorer import SurfaceScorer, Tolerance

MICROSCOPIC = 0.01  # millimetres
SPACING = Option(
    "spacing",
    Spacing,
    "A voxel's size along each axis of the truth: x y z for NIfTI and NRRD, and z y x for TIFF. "
    "Default: what its header says.",
)


def _distance(field: str, label: str, is_headline: bool = True) -> Score:
    return Score(field, label, is_higher_better=False, is_headline=is_headline, is_share=False)


# By the field of `CaseScores` that each averages.
CASE_MEANS = {
    "dice": Score("mean_case_dice", "Case Dice"),
    "hd95": _distance("mean_hd95", "HD95"),
    "assd": _distance("mean_assd", "ASSD"),
    "nsd": Score("mean_nsd", "NSD"),
    "hd": _distance("mean_hd", "HD", is_headline=False),
    "hd_percentile": _distance("mean_hd_percentile", "HD at the percentile"),
}
_CLASS_MEANS = {
    name: score._replace(
        field=score.field.removeprefix("mean_"), per="region", is_headline=name in ("dice", "hd95")
    )
    for name, score in CASE_MEANS.items()
}


class SurfaceScores(Measure):
    """Keeps every case's scores, which medians and box plots need."""

    name = "surface"
    needs = "masks"
    summary = "each case's Dice and surface distances: HD95, ASSD and surface Dice (NSD)"
    scores = (*CASE_MEANS.values(), *_CLASS_MEANS.values())
    options = (
        Option("convention", Convention, "Whose definitions to follow. Default: monai."),
        Option(
            "tolerance",
            Tolerance,
            "For NSD, in the spacing's unit: one number, one for each class, or NAME=MM for each. "
            "Default: 1.",
        ),
        Option("percentile", float, "Add the Hausdorff distance at this percentile."),
        Option(
            "regions", Regions, "Score these in place of the classes: 'whole=1,2,3' 'core=2,3'."
        ),
        Option("include_background", bool, "Score class 0 too."),
        SPACING,
    )

    def __init__(self, protocol: Protocol, keep_images: bool, **options: Any) -> None:
        self.protocol = protocol
        self._scorer = SurfaceScorer(protocol, **options)
        codes = plain_encoding(protocol.num_classes, protocol.num_classes)
        self._class_scorer = SurfaceScorer(protocol._replace(pred=codes, truth=codes), **options)
        # Each case's files, its scores, and whether it had a spacing.
        self._cases: list[tuple[ImageFiles, SurfaceDistances, bool]] = []

    def settings(self) -> dict[str, object]:
        """Return the options as the scorer has read them."""
        scorer = self._scorer
        return {
            "convention": scorer.convention,
            "percentile": scorer.percentile,
            "regions": (scorer.names, scorer.classes),
            "include_background": bool(scorer.classes[0]),
            "tolerance": np.nan_to_num(scorer.tolerance).tolist(),
        }

    def of_masks(self, masks: Masks) -> tuple[SurfaceDistances, bool]:
        """Score one case. Plain labels are read where they lie; colours first become classes."""
        has_colours = "V" in (masks.pred.dtype.kind, masks.truth.dtype.kind)
        if has_colours or not np.array_equal(masks.stored, masks.values):
            found = self._class_scorer(*as_classes(masks, self.protocol), masks.spacing)
        else:
            found = self._scorer(masks.pred, masks.truth, masks.spacing)
        self._check_unit(found.spacing)
        return found, masks.spacing is not None

    def _check_unit(self, spacing: tuple[float, ...]) -> None:
        """A microscope's header is read in millimetres, where any outline is within 1."""
        if max(spacing) <= MICROSCOPIC and any(t >= 1 for t in self._scorer.tolerance):
            raise InputError(
                f"has voxels of at most {max(spacing):g}, so NSD's tolerance spans 100 or more. "
                "Headers are read in millimetres: give --tolerance (tolerance) in those, such as "
                f"{2 * max(spacing):g}, or --spacing (spacing) in the tolerance's unit"
            )

    def add(self, batch: Batch) -> None:
        """Keep the cases."""
        for image in batch.images:
            found, has_spacing = image.measured[batch.white][self.name]
            self._cases.append((image.files._replace(draw_truth=None), found, has_spacing))

    def merge(self, other: Self) -> None:
        """Keep another meter's cases too."""
        self._cases += other._cases

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return the cases, and the means of each score."""
        files, found, has_spacing = zip(*self._cases, strict=True)
        if len(set(has_spacing)) > 1:
            at = has_spacing.index(False)
            raise InputError(
                f"{files[at].truth or f'case {at}'}: has no spacing, but other cases have one, so "
                "the means would mix pixels with millimetres: give --spacing (spacing)"
            )
        averaged = [any(areas.averaged[c] for c in classes) for classes in self._scorer.classes]
        cases = CaseScores.gather(files, found, has_spacing[0], averaged, areas.absent)
        fields: dict[str, Any] = {"cases": cases, "convention": cases.convention}
        for name, statistics in cases.statistics.items():
            fields[CASE_MEANS[name].field] = mean(cases.case_means(name))
            fields[_CLASS_MEANS[name].field] = statistics["mean"]
        return fields
