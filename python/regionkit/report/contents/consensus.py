"""The report on a crowd's merged boxes."""

from collections.abc import Iterator

from regionkit._base.arrays import ArrayLike
from regionkit._base.checks import listing
from regionkit._base.tables import Table
from regionkit.consensus import Consensus
from regionkit.report import plots
from regionkit.report.agreement_plot import plot_agreement
from regionkit.report.box_pictures import draw_consensus
from regionkit.report.contents.content import Captioned, Content, PhotoFinder
from regionkit.report.page import plot_block

# A page has room for more of each ranking than a terminal.
PEOPLE_SHOWN, OTHERS_SHOWN = 100, 15


def consensus_content(result: Consensus, boxes: ArrayLike, photo_of: PhotoFinder) -> Content:
    """Choose the tables, plots and pictures."""
    support = "by default rule" if result.min_support is None else result.min_support
    protocol = {"grouping": result.grouping, "fusion": result.fusion, "least support": support}
    protocol |= {"linking IoU": result.iou, "per class": result.per_class}
    figures = [plot_block(plots.plot_support(result), "Groups by support")]
    if result.box_agreement is not None and len(result.box_agreement.pairs):
        figures.append(plot_block(plot_agreement(result.box_agreement), "Agreement"))
    pictures = iter(()) if boxes is None else _pictures(result, boxes, photo_of)
    return Content("Crowd consensus", list(_tables(result)), protocol, figures, pictures)


def _tables(result: Consensus) -> Iterator[Table]:
    yield result.summary()
    if result.gold is not None:
        yield from result.gold.tables()
    if (agreement := result.box_agreement) is not None:
        yield from agreement.tables(OTHERS_SHOWN)
        yield from agreement.images.tables(OTHERS_SHOWN)
        yield from agreement.pairs.tables(OTHERS_SHOWN) if len(agreement.pairs) else ()
    if result.annotators is not None:
        yield from result.annotators.tables(PEOPLE_SHOWN)
    yield from result.review.tables()


def _pictures(result: Consensus, boxes: ArrayLike, photo_of: PhotoFinder) -> Iterator[Captioned]:
    for name, dispute in zip(result.review.image, result.review.dispute, strict=True):
        # The pictures' font has only Latin letters, and the browser's has all.
        labels = dict.fromkeys(x for x in result.labels[result.images == name] if x is not None)
        caption = f"{name}: dispute {dispute:.2f}" + f"; {listing(labels, 5)}" * bool(labels)
        yield draw_consensus(boxes, result, name, photo_of(str(name))), caption
