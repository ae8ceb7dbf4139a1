"""A comparison of foreground methods, as the files that go into a paper or a spreadsheet."""

from collections.abc import Sequence

from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._base.tables import Table
from regionkit.foreground.measures import MEASURES
from regionkit.foreground.result import ForegroundComparison
from regionkit.io.files import PathLike
from regionkit.report.table_files import Ranked, write_csv, write_scores

_FACTS = ("method", "dataset", "images", "empty_truths", "resized", "unpaired")
_RANKING = {
    label: Ranked("low" if m.lower_is_better else "high")
    for m in MEASURES
    for label in m.labels().values()
}


def write_table(
    path: PathLike,
    comparison: ForegroundComparison,
    *,
    columns: Sequence[str] | None = None,
    digits: int = 3,
) -> None:
    """Write a comparison as a table of methods and scores.

    Parameters
    ----------
    path
        A `.csv` or `.json` file holds every score with every digit. A `.md` or `.tex` file marks
        the best three in each column.
    comparison
        From `evaluate_foreground`.
    columns
        The scores in Markdown and LaTeX, such as "e_max". By default, all.
    digits
        Their decimal places.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> from regionkit.report.foreground_tables import write_table
    >>> comparison = rk.evaluate_foreground("foreground/sharp", "foreground/truth")
    >>> write_table("table.tex", comparison, columns=["s_measure", "e_max", "mae"])
    """
    scores = list(comparison[0].scores)
    chosen = [one_of(name, "each of columns", scores) for name in columns or scores]
    rows = [[getattr(result, name) for name in (*_FACTS, *scores)] for result in comparison]
    record = Table("", [*_FACTS, *scores], rows)
    write_scores(path, comparison, record, comparison.tables(chosen), _RANKING, digits)


def write_per_image(path: PathLike, comparison: ForegroundComparison) -> None:
    """Write a table with a row for each method and image.

    Parameters
    ----------
    path
        A `.csv` file.
    comparison
        From `evaluate_foreground` with `per_image=True`.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> from regionkit.report.foreground_tables import write_per_image
    >>> comparison = rk.evaluate_foreground("foreground/sharp", "foreground/truth", per_image=True)
    >>> write_per_image("images.csv", comparison)
    """
    rows = []
    for result in comparison:
        if result.per_image is None or result.names is None:
            raise InputError("comparison has no per-image scores: evaluate with per_image=True")
        scores = (column.tolist() for column in result.per_image.values())
        rows += [
            (result.method, result.dataset, *r) for r in zip(result.names, *scores, strict=True)
        ]
    write_csv(path, Table("", ["method", "dataset", "image", *comparison[0].scores], rows))
