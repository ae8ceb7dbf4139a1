"""The report on semantic scores."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from regionkit._base.worst import WORST_KEPT
from regionkit.report import plots
from regionkit.report.case_plots import plot_cases
from regionkit.report.class_pictures import draw_errors
from regionkit.report.contents.content import Captioned, Content, PhotoFinder, overview
from regionkit.report.page import plot_block
from regionkit.report.slices import worst_slice
from regionkit.semantic import SemanticComparison, SemanticResult
from regionkit.semantic.scores import ABSENT_RULES

BOX_PLOTS = {"dice": "Dice", "hd95": "HD95", "assd": "ASSD", "nsd": "NSD"}


class _Bad(NamedTuple):
    image: Any  # as `read_masks` takes it
    name: str
    score: str
    spacing: tuple[float, ...] | None = None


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
    has_cases = all(result.cases for result in results)
    if has_cases:
        protocol["surface distances"] = f"the {first.convention} convention"
    boxes = (
        plot_block(plot_cases(scores, score), f"Box plots of {label}")
        for score, label in BOX_PLOTS.items()
        if has_cases
    )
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
    return Content("Semantic masks", [summary, *details], protocol, chain(boxes, figures), pictures)


def _worst_images(results: list[SemanticResult], photo_of: PhotoFinder) -> Iterator[Captioned]:
    """Draw each model's worst image, then each one's second worst, and so on."""
    places = [(at, result, bad) for result in results for at, bad in enumerate(_worst(result))]
    for _, result, (image, name, score, spacing) in sorted(places, key=lambda place: place[0]):
        if not result.read_masks:
            continue
        pred, truth = result.read_masks(image)
        where, void = [result.method, name] if results[1:] else [name], len(result.class_names)
        if is_volume := truth.ndim == 3:
            pred, truth, place = worst_slice(pred, truth, void, spacing)
            where.append(place)
        picture = draw_errors(
            overview(pred),
            overview(truth),
            ignore_index=void,
            class_names=result.class_names,
            palette=result.palette,
            photo=None if is_volume else photo_of(name),
        )
        yield picture, f"{', '.join(map(str, where))}: {score}"


def _worst(result: SemanticResult) -> list[_Bad]:
    if not (cases := result.cases):
        return [_Bad(image, image.name, f"mIoU {image.miou:.3f}") for image in result.worst]
    dice, spacings = cases.case_means("dice"), cases.spacing or [None] * len(cases.names)
    return [
        _Bad(cases.files[at], cases.names[at], f"case Dice {dice[at]:.3f}", spacings[at])
        for at in cases.worst()[:WORST_KEPT]
    ]
