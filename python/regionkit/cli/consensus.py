"""`regionkit consensus`."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from regionkit._base.errors import InputError
from regionkit.cli.output import JsonFlag, show
from regionkit.cli.reporting import ReportPath, check_report, save_report
from regionkit.consensus.boxes import Fusion, Grouping
from regionkit.consensus.columns import are_fractions
from regionkit.io.crowd import read_crowd, write_table
from regionkit.io.crowd.gold import is_coco_dataset, read_gold
from regionkit.io.crowd.label_folders import FolderFormat
from regionkit.io.crowd.lookalikes import Lookalikes
from regionkit.io.crowd.writing import FOLDERS, TABLES, BoxFormat, check_writable, choose_format
from regionkit.io.files import FileError, check_output


def consensus(
    files: list[Path],
    /,
    *,
    out: Path,
    format: BoxFormat | None = None,
    seen: Path | None = None,
    gold: Path | None = None,
    columns: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    lookalikes: Lookalikes | None = None,
    rescale: bool = False,
    empty_label: str | None = None,
    grouping: Grouping | None = None,
    fusion: Fusion | None = None,
    min_support: float | None = None,
    iou: float | None = None,
    per_class: bool = False,
    agreement_iou: float = 0.5,
    weights: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    min_score: float | None = None,
    min_confidence: float | None = None,
    dropped: Path | None = None,
    ranking: Path | None = None,
    review: Path | None = None,
    report: ReportPath = None,
    photos: Path | None = None,
    ignore_exif: bool = False,
    classes: Path | None = None,
    coco_ids: Path | None = None,
    folder_format: FolderFormat | None = None,
    image_url: str = "",
    as_json: JsonFlag = False,
) -> None:
    """Merge people's or detectors' boxes into one set, and measure how far the people agree.

    Parameters
    ----------
    files
        CSV, TSV, Parquet, COCO, Label Studio JSON, CVAT XML, a Zooniverse export, or a folder of
        YOLO, VOC or LabelMe files. A folder, or a file that names nobody, is one person's work;
        but in a lone table without annotators each box is a vote. Scored boxes are fused.
    out
        The consensus boxes: .csv, .tsv, .parquet, .json for COCO, .xml for CVAT, or a folder.
    format
        The format of --out, if its extension does not say. yolo and voc are folders.
    seen
        A table of image and annotator, with the viewings that left no box.
    gold
        All the true boxes of a few images, in any of those formats. They score the consensus and
        each person, and correct a shared bias.
    columns
        ROLE=NAME for columns with unusual names. Roles: image, frame, annotator, label, score,
        image_width, image_height, and x1 y1 x2 y2, x y width height, or cx cy width height.
        ROLE= says that there is no such column: score= gives every box one vote.
    lookalikes
        Whether ids that differ only in case, an extension or the like, such as Ann and ann, are the
        same. Default: stop and ask.
    rescale
        Scale boxes that were drawn at several sizes of one image to the largest, and gold to that.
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
        Boxes can show one object only if their IoU is above this. Default: 0.3; with scores, 0.55.
    per_class
        Merge only boxes with the same label, so that there is no vote on labels.
    agreement_iou
        For alpha and F1, two people's boxes match if their IoU is at least this.
    weights
        With scores: MODEL=WEIGHT, such as large=2. The other models weigh 1.
    min_score
        With scores: leave out the boxes that score less.
    min_confidence
        With scores: drop the fused boxes that score less.
    dropped
        Also write the dropped groups to this file.
    ranking
        Also write the whole annotator ranking to this file.
    review
        Also write every image, most disputed first, to this file.
    photos
        Folder of the photos, for their sizes and for the report to draw on.
    ignore_exif
        Take --photos as they are stored, not turned by their EXIF tags.
    classes
        A classes.txt or data.yaml that names and numbers YOLO's classes. Default: the nearest one.
    coco_ids
        A COCO dataset that names the ids in results, and gives its ids to the output. Its boxes are
        not read. Default for --format coco-results: --gold, if that is one.
    folder_format
        Which label files to read from a folder that has several kinds.
    image_url
        With --format label-studio: what to put before each photo's name, to make its address.
    """
    check_report(report)
    kind = choose_format(out, format, of_boxes=True)
    others = [(dropped, True), (ranking, False), (review, False)]
    outputs = [(out, kind), *((p, choose_format(p, None, of_boxes)) for p, of_boxes in others if p)]
    _check_outputs(outputs, [*files, seen, gold, classes, coco_ids])
    if image_url and kind != "label-studio":
        raise InputError("--image-url goes with --format label-studio")
    if photos and not photos.is_dir():
        raise InputError("--photos must be a folder")

    named = _pairs(columns, "--columns takes ROLE=NAME, such as image=photo")
    has_folders = any(map(Path.is_dir, files))
    # From one table to tables no size is needed, so only a report's few photos are opened.
    needs_sizes = has_folders or files[1:] or gold or {k for _, k in outputs} - {*TABLES, "json"}
    shared: dict[str, Any] = {
        "classes": classes,
        "folder_format": folder_format,
        "rescale": rescale,
    }
    truth = read_gold(gold, named, coco_ids=coco_ids, **shared) if gold else None
    if truth and kind == "coco-results" and not coco_ids and is_coco_dataset(truth):
        coco_ids = gold
    crowd = read_crowd(
        *files,
        seen=seen,
        columns=named,
        lookalikes=lookalikes,
        photos=photos if needs_sizes else None,
        ignore_exif=ignore_exif,
        coco_ids=coco_ids,
        **shared,
    )
    has_people = not crowd.anonymous and crowd.scores is None
    if ranking and not has_people:
        raise InputError("--ranking needs boxes that name their annotators, and have no scores")
    if kind in TABLES and are_fractions(crowd.boxes) and has_folders:
        warnings.warn(
            "the boxes are fractions of their images; --photos gives pixels", stacklevel=1
        )
    result = crowd.aggregate(
        truth,
        grouping=grouping,
        fusion=fusion,
        min_support=min_support,
        iou=iou,
        per_class=per_class,
        empty_label=empty_label,
        agreement_iou=agreement_iou if has_people else None,
        weights=_weights(weights) if weights else None,
        min_score=min_score,
        min_confidence=min_confidence,
    )
    write_table(out, result, crowd, format=format, image_url=image_url)
    parts = result.dropped, result.annotators, result.review
    for (target, _), part in zip(others, parts, strict=True):
        if target and part is not None:
            write_table(target, part, crowd)
    save_report(report, result, boxes=crowd.boxes, photos=photos, ignore_exif=ignore_exif)
    show(result, as_json)


def _check_outputs(outputs: list[tuple[Path, str]], inputs: list[Path | None]) -> None:
    folders = [source.resolve() for source in inputs if source and source.is_dir()]
    for path, kind in outputs:
        if kind not in FOLDERS:
            check_output(path, *inputs)
        elif any(
            path.resolve().is_relative_to(f) or f.is_relative_to(path.resolve()) for f in folders
        ):
            raise FileError(f"{path}: is, holds or lies in an input folder: choose another")
        check_writable(path, kind)
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise InputError("--out, --dropped, --ranking and --review need a file each")


def _weights(pairs: list[str]) -> dict[str, float]:
    usage = "--weights takes MODEL=WEIGHT, such as large=2"
    try:
        return {model: float(weight) for model, weight in _pairs(pairs, usage).items()}
    except ValueError as error:
        raise InputError(f"{usage}, not {' '.join(pairs)}") from error


def _pairs(pairs: list[str] | None, usage: str) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise InputError(f"{usage}, not {pair}")
    return dict(pair.split("=", 1) for pair in pairs or [])
