"""What fitting a ranking reports."""

from dataclasses import dataclass, field

from regionkit._base.checks import listing
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table
from regionkit.proposals.recall_result import RecallResult


@dataclass(frozen=True, repr=False, eq=False)
class RankingFit(Result):
    """What `fit_ranking` did.

    Attributes
    ----------
    out
        The file that was written.
    num_fitted
        The number of photos that it was fitted on.
    held_out
        The names of the photos that were left out of the fit.
    before, after
        The `RecallResult` on those, with the built-in ranking and with the new one. They are None
        if no photo was left out.
    without_photo
        The names of the annotated images that were not used, because they have no photo.

    Examples
    --------
    >>> import regionkit as rk
    >>> fit = rk.fit_ranking("photos", "annotations.json", "shapes.json", mode="single")
    >>> fit.out, fit.after.num_images
    ('shapes.json', 1)
    """

    out: str
    num_fitted: int
    held_out: list[str]
    before: RecallResult | None = field(repr=False)
    after: RecallResult | None = field(repr=False)
    without_photo: list[str] = field(repr=False)

    def tables(self) -> list[Table]:
        """Return the scores for display.

        Returns
        -------
        list of Table
            One table, with a row for each budget.
        """
        rows: list[list[Cell]] = []
        note = "No photo was left out of the fit, so there are no scores."
        if self.before and self.after:
            pairs = zip(self.before.at.values(), self.after.at.values(), strict=True)
            rows = [[str(a.budget), a.recall, b.recall, a.ar, b.ar] for a, b in pairs]
            note = (
                f"Scored on {self.after.num_objects:,} objects in the {len(self.held_out):,} "
                "photos that were left out of the fit."
            )
        if missing := self.without_photo:
            note += f" {len(missing):,} annotated images have no photo: {listing(missing, 3)}."
        title = f"Ranking in {self.out}, fitted on {self.num_fitted:,} photos"
        columns = ["Budget", "Recall before", "Recall after", "AR before", "AR after"]
        return [Table(title, columns, rows, note, digits=4)]
