"""The report on a crowd's merged boxes."""

from regionkit._base.arrays import ArrayLike
from regionkit.consensus import Consensus
from regionkit.report import plots
from regionkit.report.box_pictures import draw_consensus
from regionkit.report.contents.content import Content, PhotoFinder
from regionkit.report.page import plot_block


def consensus_content(result: Consensus, boxes: ArrayLike, photo_of: PhotoFinder) -> Content:
    """Choose the tables, plots and pictures."""
    pictures = (
        (draw_consensus(boxes, result, name, photo_of(str(name))), f"{name}: dispute {dispute:.2f}")
        for name, dispute in zip(result.review.image, result.review.dispute, strict=True)
        if boxes is not None
    )
    support = "by default rule" if result.min_support is None else result.min_support
    protocol = {"grouping": result.grouping, "fusion": result.fusion, "least support": support}
    protocol |= {"linking IoU": result.iou, "per class": result.per_class}
    figures = [plot_block(plots.plot_support(result), "Groups by support")]
    return Content("Crowd consensus", result.tables(), protocol, figures, pictures)
