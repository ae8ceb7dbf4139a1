"""What the one-file report shows for each kind of result."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from regionkit import __version__
from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.errors import InputTypeError
from regionkit._base.tables import Cell, Table
from regionkit.consensus import Consensus
from regionkit.foreground import ForegroundComparison, ForegroundResult
from regionkit.foreground.measures import LABELS
from regionkit.io.files import PathLike, writing
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES, read_photo
from regionkit.io.names import match_names, photo_name
from regionkit.io.pages import StackError
from regionkit.proposals import RecallResult
from regionkit.report import plots
from regionkit.report.box_pictures import PANEL_SIZE, draw_consensus, draw_matches
from regionkit.report.canvas import bands_picture
from regionkit.report.page import picture_block, plot_block, render_page, table_block
from regionkit.report.pictures import draw_errors, draw_foreground_errors
from regionkit.semantic import SemanticResult
from regionkit.semantic.scores import ABSENT_RULES

MAX_PICTURES = 8
Reportable: TypeAlias = (
    SemanticResult | ForegroundComparison | ForegroundResult | RecallResult | Consensus
)
Captioned: TypeAlias = tuple[Image.Image, str]
PhotoFinder: TypeAlias = Callable[[str], Image.Image | None]


class _Content(NamedTuple):
    title: str
    tables: list[Table]
    protocol: Mapping[str, object]
    plots: Iterable[str]
    pictures: Iterator[Captioned]


def write_report(
    path: PathLike,
    result: Reportable,
    *,
    boxes: ArrayLike = None,
    photos: PathLike | None = None,
    ignore_exif: bool = False,
) -> None:
    """Write one HTML page with the scores, protocol, plots and worst images of `result`.

    Parameters
    ----------
    path
        An .html file.
    result
        A semantic, foreground, recall or consensus result.
    boxes
        What `aggregate_boxes` was given, without which a consensus is not drawn.
    photos
        A folder of photos to draw boxes on. An image without one, or a stack, gets a blank.
    ignore_exif
        Do not turn photos upright by their EXIF tag.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> report.write_report("semantic.html", result)
    """
    photo_of = _photo_finder(photos, ignore_exif)
    if isinstance(result, SemanticResult):
        content = _semantic(result)
    elif isinstance(result, ForegroundResult):
        content = _foreground(ForegroundComparison([result]))
    elif isinstance(result, ForegroundComparison):
        content = _foreground(result)
    elif isinstance(result, RecallResult):
        content = _recall(result, photo_of)
    elif isinstance(result, Consensus):
        content = _consensus(result, boxes, photo_of)
    else:
        raise InputTypeError(f"result is a {type(result).__name__}, for which there is no report")

    settings = {**content.protocol, "regionkit": __version__}
    rows: list[list[Cell]] = [[name.replace("_", " "), str(x)] for name, x in settings.items()]
    page = render_page(
        content.title,
        {
            "Scores": map(table_block, content.tables),
            "Protocol": [table_block(Table("", ["Setting", "Value"], rows))],
            "Plots": content.plots,
            "Images to look at": (
                picture_block(*p) for p in islice(content.pictures, MAX_PICTURES)
            ),
        },
    )
    with writing(path) as file:
        file.write(page)


def _semantic(result: SemanticResult) -> _Content:
    classes = len(result.class_names)

    def pictures() -> Iterator[Captioned]:
        for image in result.worst:
            if result.read_masks:
                pred, truth = map(_overview, result.read_masks(image))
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
    return _Content("Semantic masks", [summary, *details], protocol, figures, pictures())


def _foreground(results: ForegroundComparison) -> _Content:
    def pictures() -> Iterator[Captioned]:
        # Methods mostly fail on the same images: each image is shown once, worst places first.
        places = [(at, r, image) for r in results for at, image in enumerate(r.worst)]
        shown = set()
        for _, result, image in sorted(places, key=lambda place: place[0]):
            if result.read_maps and image["truth"] not in shown:
                shown.add(image["truth"])
                pred, truth = result.read_maps(image["pred"], image["truth"])
                score = next(iter(result.scores))
                where = f"{result.method} on {result.dataset}, {image['name']}"
                picture = draw_foreground_errors(_overview(pred), _overview(truth))
                yield picture, f"{where}: {LABELS[score]} {image[score]:.3f}"

    first = results[0]
    figures = (
        plot_block(plots.plot_foreground_curves(results, dataset), "PR, F and E curves")
        for dataset in dict.fromkeys(result.dataset for result in results)
        if plots.foreground_panels(first)
    )
    protocol = {**first.protocol, "metrics": ", ".join(first.protocol["metrics"])}
    tables = results.tables() if first.method else first.tables()
    return _Content("Foreground maps", tables, protocol, figures, pictures())


def _recall(result: RecallResult, photo_of: PhotoFinder) -> _Content:
    pictures = (
        (draw_matches(x.objects, x.closest, photo_of(x.name)), f"{x.name}: ABO {x.abo:.3f}")
        for x in result.worst
    )
    by_class = Table("Classes", ["Class", "ABO"], list(result.class_abo.items()), digits=4)
    protocol = {"IoU to count as found": result.iou, "images left out": len(result.skipped)}
    figures = [plot_block(plots.plot_recall(result), "Recall by number of proposals")]
    return _Content("Region proposals", [*result.tables(), by_class], protocol, figures, pictures)


def _consensus(result: Consensus, boxes: ArrayLike, photo_of: PhotoFinder) -> _Content:
    pictures = (
        (draw_consensus(boxes, result, name, photo_of(str(name))), f"{name}: dispute {dispute:.2f}")
        for name, dispute in zip(result.review.image, result.review.dispute, strict=True)
        if boxes is not None
    )
    support = "by default rule" if result.min_support is None else result.min_support
    protocol = {"grouping": result.grouping, "fusion": result.fusion, "least support": support}
    protocol |= {"linking IoU": result.iou, "per class": result.per_class}
    figures = [plot_block(plots.plot_support(result), "Groups by support")]
    return _Content("Crowd consensus", result.tables(), protocol, figures, pictures)


def _overview(mask: Array) -> Array:
    """Thin a mask to about the size of a panel; of a volume, take the middle slice."""
    while mask.ndim > 2:
        mask = mask[len(mask) // 2]
    step = max([PANEL_SIZE, *mask.shape]) // PANEL_SIZE
    return np.atleast_2d(mask)[::step, ::step]


def _photo_finder(photos: PathLike | None, ignore_exif: bool) -> PhotoFinder:
    folder: Mapping[str, str] = {} if photos is None else Folder(photos, PHOTO_SUFFIXES)

    def photo_of(name: str) -> Image.Image | None:
        for match in match_names([photo_name(name)], folder).values():
            try:
                return bands_picture(np.atleast_3d(read_photo(folder[match], not ignore_exif)))
            except StackError:
                warnings.warn(f"{folder[match]}: is a stack, so it is not shown", stacklevel=1)
        return None

    return photo_of
