"""The report on semantic scores."""

from collections.abc import Iterator

from regionkit.report import plots
from regionkit.report.class_pictures import draw_errors
from regionkit.report.contents.content import Captioned, Content, PhotoFinder, overview
from regionkit.report.page import plot_block
from regionkit.semantic import SemanticComparison, SemanticResult
from regionkit.semantic.scores import ABSENT_RULES


def semantic_content(scores: SemanticResult | SemanticComparison, photo_of: PhotoFinder) -> Content:
    """Choose the tables, plots and pictures."""
    results = [scores] if isinstance(scores, SemanticResult) else list(scores)
    first = results[0]
    protocol = {
        "models": ", ".join(result.method or "unnamed" for result in results),
        "dataset": first.dataset or "none",
        "classes": len(first.class_names),
        "void value": first.ignore_index,
        "left out of the means": ", ".join(first.class_names[c] for c in first.excluded) or "none",
        "absent classes": ABSENT_RULES[first.absent],
    }
    kinds = {"IoU by class": plots.plot_class_iou, "Confusion matrix": plots.plot_confusion}
    figures = (
        plot_block(
            plot(result), f"{kind} of {result.method}" if results[1:] else kind, bool(results[1:])
        )
        for result in results
        for kind, plot in kinds.items()
    )
    *details, summary = scores.tables()
    pictures = _worst_images(results, photo_of)
    return Content("Semantic masks", [summary, *details], protocol, figures, pictures)


def _worst_images(results: list[SemanticResult], photo_of: PhotoFinder) -> Iterator[Captioned]:
    """Draw each model's worst image, then each one's second worst, and so on."""
    places = [(at, result, image) for result in results for at, image in enumerate(result.worst)]
    for _, result, image in sorted(places, key=lambda place: place[0]):
        if result.read_masks:
            pred, truth = map(overview, result.read_masks(image))
            picture = draw_errors(
                pred,
                truth,
                ignore_index=len(result.class_names),
                class_names=result.class_names,
                palette=result.palette,
                photo=photo_of(image.name),
            )
            where = f"{result.method}, {image.name}" if results[1:] else image.name
            yield picture, f"{where}: mIoU {image.miou:.3f}"
