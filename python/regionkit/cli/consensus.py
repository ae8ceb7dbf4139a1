"""`regionkit consensus`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from regionkit._base.errors import InputError
from regionkit.cli.output import JsonFlag, show
from regionkit.cli.reporting import IgnoreExif, PhotosPath, ReportPath, check_report, save_report
from regionkit.consensus.boxes import Fusion, Grouping
from regionkit.io.crowd import Crowd, read_crowd, write_table
from regionkit.io.crowd.lookalikes import Lookalikes
from regionkit.io.crowd.writing import check_writable
from regionkit.io.files import FileError, check_output
from regionkit.io.headers import HeaderError


def consensus(
    files: list[Path],
    /,
    *,
    out: Path,
    seen: Path | None = None,
    gold: Path | None = None,
    columns: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    lookalikes: Lookalikes | None = None,
    rescale: bool = False,
    empty_label: str | None = None,
    grouping: Grouping | None = None,
    fusion: Fusion | None = None,
    min_support: float | None = None,
    iou: float = 0.3,
    per_class: bool = False,
    dropped: Path | None = None,
    ranking: Path | None = None,
    review: Path | None = None,
    report: ReportPath = None,
    photos: PhotosPath = None,
    ignore_exif: IgnoreExif = False,
    as_json: JsonFlag = False,
) -> None:
    """Merge several people's boxes into one set, rank the people, and find disputed images.

    Parameters
    ----------
    files
        CSV, TSV, Parquet, COCO with raters, Label Studio JSON, CVAT XML or a Zooniverse export.
        Of several files, each that names no annotators is one person's work.
    out
        The consensus boxes: .csv, .tsv, .parquet, or .json for COCO.
    seen
        A table of image and annotator, with the viewings that left no box.
    gold
        All the true boxes of a few images. They score the consensus, and correct a shared bias.
    columns
        ROLE=NAME for columns with unusual names. Roles: image, frame, annotator, label,
        image_width, image_height, and x1 y1 x2 y2, x y width height, or cx cy width height.
        ROLE= says that there is no such column, and score= leaves scores out.
    lookalikes
        Whether ids that differ only in case, an extension or the like, such as Ann and ann, are the
        same. Default: stop and ask.
    rescale
        Scale boxes that were drawn at several sizes of one image to the largest.
    empty_label
        The label of boxes that stand for "nothing here", or "" if none do. Default: the usual ones.
    grouping
        Default: overlap with annotators, and corners without.
    fusion
        Default: weighted with annotators, and median without.
    min_support
        Keep exactly the groups that this share of an image's viewers drew; 0 keeps all.
        Default: weigh the viewers by their records, or without annotators keep all.
    iou
        Boxes can show one object only if their IoU is above this.
    per_class
        Merge only boxes with the same label, so that there is no vote on labels.
    dropped
        Also write the dropped groups to this file.
    ranking
        Also write the whole annotator ranking to this file.
    review
        Also write every image, most disputed first, to this file.
    """
    check_report(report, photos)
    outputs = [path for path in (out, dropped, ranking, review) if path]
    for path in outputs:
        check_output(path, *files, seen, gold)
        check_writable(path)
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("--out, --dropped, --ranking and --review need a file each")

    named = _named_columns(columns or [])
    crowd = read_crowd(*files, seen=seen, columns=named, lookalikes=lookalikes, rescale=rescale)
    if ranking and crowd.anonymous:
        raise InputError("--ranking needs boxes that name their annotators")
    truth = _read_gold(gold, named) if gold else None
    result = crowd.aggregate(
        truth,
        grouping=grouping,
        fusion=fusion,
        min_support=min_support,
        iou=iou,
        per_class=per_class,
        empty_label=empty_label,
    )
    parts = result, result.dropped, result.annotators, result.review
    for target, part in zip((out, dropped, ranking, review), parts, strict=True):
        if target and part is not None:
            write_table(target, part, crowd)
    save_report(report, result, boxes=crowd.boxes, photos=photos, ignore_exif=ignore_exif)
    show(result, as_json)


def _read_gold(path: Path, named: dict[str, str]) -> Crowd:
    """Its columns have the crowd's names, or usual ones."""
    unused = {"annotator": "", "label": "", "score": ""}
    try:
        return read_crowd(path, columns=named | unused, lookalikes="keep")
    except FileError as error:
        if not isinstance(error.__cause__, HeaderError):
            raise
        return read_crowd(path, columns=unused, lookalikes="keep")


def _named_columns(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--columns takes ROLE=NAME, such as image=photo, not {pair}")
    return dict(pair.split("=", 1) for pair in pairs)
