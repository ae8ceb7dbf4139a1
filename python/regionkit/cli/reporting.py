"""The `--report` option."""

from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from cyclopts import Parameter

from regionkit._base.errors import InputError
from regionkit.io.files import by_suffix, check_kind, check_output, starts_like

COMMAND_LINE = ContextVar("COMMAND_LINE", default="")  # as typed, for the report to show

ReportPath: TypeAlias = Annotated[
    Path | None, Parameter(help="Also write an .html page with plots and the worst images.")
]
PhotosPath: TypeAlias = Annotated[
    Path | None, Parameter(help="Folder of the photos, for the report to show.")
]
IgnoreExif: TypeAlias = Annotated[
    bool, Parameter(help="Draw on --photos as they are stored, not turned by their EXIF tags.")
]


def check_report(report: Path | None, photos: Path | None = None) -> None:
    """Refuse, before the run, a report that could not be written after it."""
    if photos and not (report and photos.is_dir()):
        raise InputError("--photos must be a folder, and goes with --report")
    if report:
        from regionkit.report.page import REPORT_START
        from regionkit.report.plots import new_figure

        start = by_suffix(report, dict.fromkeys([".html", ".htm"], REPORT_START))
        check_output(report)
        check_kind(report, "a report", starts_like(start))
        new_figure(1, 1)  # says which extra is missing


def save_report(report: Path | None, result: Any, **options: Any) -> None:
    """Call `write_report` if a report was asked for; only then is the drawing code loaded."""
    if report:
        from regionkit.io.images import lift_pillow_limit
        from regionkit.report import write_report

        lift_pillow_limit()
        write_report(report, result, command=COMMAND_LINE.get(), **options)
