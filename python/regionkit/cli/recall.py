"""`regionkit recall`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from regionkit.cli.output import JsonFlag, show
from regionkit.cli.reporting import ReportPath, check_report, save_report
from regionkit.cli.running import ON_THIS_MACHINE
from regionkit.proposals.folder import evaluate_proposals
from regionkit.proposals.folder.matching import PairBy
from regionkit.proposals.recall import BUDGETS


def recall(
    proposals: Path,
    /,
    *,
    truth: Path,
    budgets: Annotated[Sequence[int], Parameter(consume_multiple=True)] = BUDGETS,
    iou: float = 0.5,
    image_list: Path | None = None,
    skip_unmatched: bool = False,
    pair_by: PairBy | None = None,
    report: ReportPath = None,
    photos: Path | None = None,
    ignore_exif: bool = False,
    as_json: JsonFlag = False,
) -> None:
    """Score proposals against annotated objects: recall, ABO, MABO and AR.

    Parameters
    ----------
    proposals
        A store, or a .npz, .pkl, .mat, .json or .csv file.
    truth
        A folder of VOC XML or YOLO files, or COCO JSON. Difficult and crowd objects are left out.
    budgets
        The numbers of proposals per image to score.
    iou
        The overlap at which an object counts as found.
    image_list
        Score only these images: a text file with one name on each line, or COCO JSON.
    skip_unmatched
        Leave out images that have no proposals, or whose annotation is for another size.
    pair_by
        Whether the file calls images by name or by id, where it could be either.
    photos
        Folder of the photos, for the report to draw on, and for the sizes that YOLO truth needs
        if the proposals hold none.
    ignore_exif
        Take --photos as they are stored, not turned by their EXIF tags.
    """
    check_report(report, photos if report else None)
    with ON_THIS_MACHINE.start() as how:
        result = evaluate_proposals(
            proposals,
            truth,
            budgets=budgets,
            iou=iou,
            image_list=image_list,
            skip_unmatched=skip_unmatched,
            pair_by=pair_by,
            photos=photos,
            ignore_exif=ignore_exif,
            progress=how["progress"],
        )
    save_report(report, result, photos=photos, ignore_exif=ignore_exif)
    show(result, as_json)
