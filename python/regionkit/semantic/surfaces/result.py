"""The surface distances of one case."""

import dataclasses

from regionkit._base.arrays import Array
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class SurfaceDistances(Result):
    """Dice and surface distances of one case. Each array is indexed by class, or by region.

    Distances are in the unit of the spacing. A class that only one side has is `missed` or `extra`:
    its Dice and NSD are 0, and its distances are the image's diagonal. A class that neither side
    has, or that is left out as background, has NaN.

    Attributes
    ----------
    names
        Of the classes or regions.
    dice
        The overlap of the voxels, from 0 to 1.
    hd
        The Hausdorff distance: the farthest that either surface is from the other.
    hd95
        The same, without the farthest 5%.
    hd_percentile
        The same, at `percentile`.
    assd
        The average symmetric surface distance, over both surfaces together.
    pred_to_truth, truth_to_pred
        The average distance of one surface from the other.
    nsd
        The surface Dice: the share of both surfaces within `tolerance` of the other.
    missed, extra
        Whether only the truth has the class, and whether only the prediction has it.
    convention
        How the surfaces and the percentiles were defined.
    percentile
        From 0 to 100.
    tolerance
        Of each class.
    spacing
        A voxel's size along each axis.

    Examples
    --------
    >>> import regionkit as rk
    >>> result = rk.surface_distances([[1, 0, 0, 0]], [[0, 1, 0, 2]], 3)
    >>> result.dice.tolist(), result.missed.tolist()
    ([nan, 0.0, 0.0], [False, False, True])
    """

    names: tuple[str, ...]
    dice: Array
    hd: Array
    hd95: Array
    hd_percentile: Array
    assd: Array
    pred_to_truth: Array
    truth_to_pred: Array
    nsd: Array
    missed: Array
    extra: Array
    convention: str
    percentile: float
    tolerance: tuple[float, ...]
    spacing: tuple[float, ...]

    def tables(self) -> list[Table]:
        """Return one table, with a row for each class that either side has."""
        columns = {
            "Dice ↑": self.dice,
            "HD ↓": self.hd,
            "HD95 ↓": self.hd95,
            f"HD{self.percentile:g} ↓": self.hd_percentile,
            "ASSD ↓": self.assd,
            "NSD ↑": self.nsd,
        }
        rows: list[list[Cell]] = [
            [
                name + " (missed)" * bool(self.missed[at]) + " (extra)" * bool(self.extra[at]),
                *(float(scores[at]) for scores in columns.values()),
                f"{self.tolerance[at]:g}",
            ]
            for at, name in enumerate(self.names)
            if self.dice[at] >= 0
        ]
        title = f"Surface distances ({self.convention} convention)"
        note = f"Spacing: {' x '.join(f'{size:g}' for size in self.spacing)}"
        return [Table(title, ["Class", *columns, "NSD within"], rows, note, digits=4)]
