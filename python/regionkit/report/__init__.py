"""Results for people to look at: pictures, plots, table files and a one-file page."""

from regionkit.report.agreement_plot import plot_agreement
from regionkit.report.box_pictures import draw_consensus, draw_matches, draw_proposals
from regionkit.report.case_plots import plot_cases
from regionkit.report.class_pictures import draw_errors
from regionkit.report.pictures import draw_foreground_errors, draw_segments
from regionkit.report.plots import (
    plot_class_iou,
    plot_confusion,
    plot_foreground_curves,
    plot_recall,
    plot_support,
)
from regionkit.report.reports import write_report

__all__ = [
    "draw_consensus",
    "draw_errors",
    "draw_foreground_errors",
    "draw_matches",
    "draw_proposals",
    "draw_segments",
    "plot_agreement",
    "plot_cases",
    "plot_class_iou",
    "plot_confusion",
    "plot_foreground_curves",
    "plot_recall",
    "plot_support",
    "write_report",
]
