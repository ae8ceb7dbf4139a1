"""The one-file report."""

import re
import textwrap
import warnings
from itertools import islice
from typing import TypeAlias

import numpy as np
from PIL import Image

from regionkit import __version__
from regionkit._base.arrays import ArrayLike
from regionkit._base.errors import InputError, InputTypeError
from regionkit._base.tables import Cell, Table
from regionkit.consensus import Consensus
from regionkit.foreground import ForegroundComparison, ForegroundResult
from regionkit.io.crowd.bridges import same_images
from regionkit.io.crowd.details import Details
from regionkit.io.files import PathLike, writing
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES, read_photo
from regionkit.io.pages import StackError
from regionkit.proposals import RecallResult
from regionkit.report.canvas import bands_picture
from regionkit.report.contents.consensus import consensus_content
from regionkit.report.contents.content import PhotoFinder
from regionkit.report.contents.foreground import foreground_content
from regionkit.report.contents.recall import recall_content
from regionkit.report.contents.semantic import semantic_content
from regionkit.report.page import picture_block, render_page, table_block
from regionkit.semantic import SemanticComparison, SemanticResult

MAX_PICTURES = 8
Reportable: TypeAlias = (
    SemanticResult
    | SemanticComparison
    | ForegroundComparison
    | ForegroundResult
    | RecallResult
    | Consensus
)


def write_report(
    path: PathLike,
    result: Reportable,
    *,
    boxes: ArrayLike = None,
    photos: PathLike | None = None,
    ignore_exif: bool = False,
    command: str = "",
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
        A folder of photos to show, or to draw boxes on. A stack of pages is not shown.
    ignore_exif
        Do not turn photos upright by their EXIF tag.
    command
        The command line that gave the result, for the page to show.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> report.write_report("semantic.html", result)
    """
    photo_of = _photo_finder(photos, ignore_exif)
    if isinstance(result, SemanticResult | SemanticComparison):
        content = semantic_content(result, photo_of)
    elif isinstance(result, ForegroundResult):
        content = foreground_content(ForegroundComparison([result]))
    elif isinstance(result, ForegroundComparison):
        content = foreground_content(result)
    elif isinstance(result, RecallResult):
        content = recall_content(result, photo_of)
    elif isinstance(result, Consensus):
        content = consensus_content(result, boxes, photo_of)
    else:
        raise InputTypeError(f"result is a {type(result).__name__}, for which there is no report")

    settings = {**content.protocol, "regionkit": __version__}
    rows: list[list[Cell]] = [[name.replace("_", " "), str(x)] for name, x in settings.items()]
    rows += [
        ["" if at else "command", line]
        for at, line in enumerate(textwrap.wrap(command, 100, break_on_hyphens=False))
    ]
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


def _photo_finder(photos: PathLike | None, ignore_exif: bool) -> PhotoFinder:
    folder = None if photos is None else Folder(photos, PHOTO_SUFFIXES)
    paths = {file: folder.path(at) for at, file in enumerate(folder.files)} if folder else {}
    # Some datasets end every photo's name with a word of their own, such as `_leftImg8bit`.
    words = {"".join(re.findall(r"(?:_[A-Za-z][^\W_]*)+$", name)) for name in folder or ()}
    endings = ["", *words] if len(words) == 1 else [""]

    def photo_of(name: str) -> Image.Image | None:
        try:
            wanted: Details = {name + ending: {} for ending in endings}
            matches = same_images(wanted, {file: {} for file in paths})
        except InputError as error:  # the scores are worth more than this picture
            warnings.warn(f"--photos: {error}, so no photo is shown for it", stacklevel=1)
            return None
        for match in matches.values():
            try:
                return bands_picture(np.atleast_3d(read_photo(paths[match], not ignore_exif)))
            except StackError:
                warnings.warn(f"{paths[match]}: is a stack, so it is not shown", stacklevel=1)
        return None

    return photo_of
