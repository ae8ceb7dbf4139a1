"""The `--report` option."""

from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from regionkit.io.files import FileError, PathLike, check_output

ReportPath: TypeAlias = Annotated[
    Path | None, Parameter(help="Also write an .html page with plots and the worst images.")
]
PhotosPath: TypeAlias = Annotated[
    Path | None, Parameter(help="Folder of the photos, for the report to draw boxes on.")
]


def check_report(report: Path | None, *inputs: PathLike | None, photos: Path | None = None) -> None:
    """Refuse, before the run, a report that could not be written after it."""
    if photos and not (report and photos.is_dir()):
        raise ValueError("--photos must be a folder, and goes with --report")
    if report:
        from regionkit.report.plots import new_figure

        if report.suffix.lower() not in (".html", ".htm"):
            raise FileError(f"{report}: --report needs a name that ends in .html")
        check_output(report, *inputs)
        new_figure(1, 1)  # says which extra is missing
