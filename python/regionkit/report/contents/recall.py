"""The report on proposals' recall."""

from regionkit._base.tables import Table
from regionkit.proposals import RecallResult
from regionkit.report import plots
from regionkit.report.box_pictures import draw_matches
from regionkit.report.contents.content import Content, PhotoFinder
from regionkit.report.page import plot_block


def recall_content(result: RecallResult, photo_of: PhotoFinder) -> Content:
    """Choose the tables, plots and pictures."""
    pictures = (
        (draw_matches(x.objects, x.closest, photo_of(x.name)), f"{x.name}: ABO {x.abo:.3f}")
        for x in result.worst
    )
    by_class = Table("Classes", ["Class", "ABO"], list(result.class_abo.items()), digits=4)
    protocol = {"IoU to count as found": result.iou, "images left out": len(result.skipped)}
    figures = [plot_block(plots.plot_recall(result), "Recall by number of proposals")]
    return Content("Region proposals", [*result.tables(), by_class], protocol, figures, pictures)
