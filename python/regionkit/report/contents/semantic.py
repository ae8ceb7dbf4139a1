"""The report on semantic scores."""

from collections.abc import Iterator

from regionkit.report import plots
from regionkit.report.contents.content import Captioned, Content, overview
from regionkit.report.page import plot_block
from regionkit.report.pictures import draw_errors
from regionkit.semantic import SemanticResult
from regionkit.semantic.scores import ABSENT_RULES


def semantic_content(result: SemanticResult) -> Content:
    """Choose the tables, plots and pictures."""
    classes = len(result.class_names)

    def pictures() -> Iterator[Captioned]:
        for image in result.worst:
            if result.read_masks:
                pred, truth = map(overview, result.read_masks(image))
                picture = draw_errors(pred, truth, ignore_index=classes)
                yield picture, f"{image.name}: mIoU {image.miou:.3f}"

    protocol = {
        "dataset": result.dataset or "none",
        "classes": classes,
        "void value": result.ignore_index,
        "left out of the means": ", ".join(result.class_names[c] for c in result.excluded)
        or "none",
        "absent classes": ABSENT_RULES[result.absent],
    }
    figures = [
        plot_block(plots.plot_class_iou(result), "IoU by class"),
        plot_block(plots.plot_confusion(result), "Confusion matrix"),
    ]
    *details, summary = result.tables()
    return Content("Semantic masks", [summary, *details], protocol, figures, pictures())
