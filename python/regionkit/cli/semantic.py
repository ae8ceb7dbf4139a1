"""`regionkit semantic`."""

import dataclasses
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from regionkit._base.bootstrap import MAX_RESAMPLES, RESAMPLES
from regionkit._base.checks import one_of, whole_number
from regionkit._base.errors import InputError
from regionkit._base.tables import Table
from regionkit.cli.measures import MeasureFlags, measure_keywords
from regionkit.cli.output import JsonFlag, check_tables, show
from regionkit.cli.reading import AlphaOption, PredPattern, TruthPattern
from regionkit.cli.reporting import PhotosPath, ReportPath, check_report, save_report
from regionkit.cli.running import ON_THIS_MACHINE, Running
from regionkit.report.semantic_tables import write_case_table, write_semantic_table
from regionkit.semantic import SemanticComparison, SemanticResult, compare_semantic
from regionkit.semantic.bootstrap import case_intervals, miou_interval
from regionkit.semantic.folder import evaluate_semantic
from regionkit.semantic.folder.coco_truth import is_coco
from regionkit.semantic.formats.class_tables import CVAT_VOID, read_class_names, read_label_map
from regionkit.semantic.formats.nnunet import DatasetLabels, is_dataset_json, read_dataset_json
from regionkit.semantic.inputs import IgnoreIndex
from regionkit.semantic.measures import SCORES
from regionkit.semantic.presets import DatasetName, IdKind
from regionkit.semantic.scores import Absent

SEVERAL = Parameter(consume_multiple=True)
TABLE_STARTS = {
    ".csv": rb"\W*method\W+dataset\W+images\W+(?:miou|convention)\W",
    ".json": rb'{\s*(?:"results":\s*\[\s*{\s*"method":[^{]*)?"miou":',
    ".md": rb"###[^\n]*\s+\| Method \|",
    ".tex": rb"% [^\n]*Shares are in percent",
}
CASES_START = {".csv": rb"\W*method\W+case\W+class\W+status\W"}


def semantic(
    *,
    pred: Annotated[list[Path], SEVERAL],
    truth: Path,
    dataset: DatasetName | None = None,
    num_classes: int | None = None,
    colors: Path | None = None,
    names: Path | None = None,
    split: Path | None = None,
    pred_pattern: PredPattern = None,
    truth_pattern: TruthPattern = None,
    ignore_index: int | None = None,
    no_void: bool = False,
    exclude: Annotated[tuple[str, ...], SEVERAL] = (),
    absent: Absent = "skip",
    pred_ids: IdKind | None = None,
    truth_ids: IdKind | None = None,
    pred_map: str | None = None,
    truth_map: str | None = None,
    reduce_zero_label: bool = False,
    resize: bool = False,
    align_corners: bool = False,
    class_axis: int | None = None,
    threshold: float | None = None,
    alpha: AlphaOption = "auto",
    ignore_geometry: bool = False,
    measures: Annotated[MeasureFlags, Parameter(name="*")] = MeasureFlags(),  # noqa: B008
    no_instances: bool = False,
    per_image: bool = False,
    per_case: Path | None = None,
    bootstrap: int | None = None,
    baseline: Path | None = None,
    seed: int = 0,
    out: Annotated[tuple[Path, ...], SEVERAL] = (),
    columns: Annotated[tuple[str, ...], SEVERAL] = (),
    digits: int = 2,
    report: ReportPath = None,
    photos: PhotosPath = None,
    as_json: JsonFlag = False,
    running: Running = ON_THIS_MACHINE,
) -> None:
    """Score semantic masks and volumes: mIoU and its relatives, and surface distances.

    Parameters
    ----------
    pred
        Folder of predicted masks, or several to compare in one table.
    truth
        Folder of true masks, the root of a standard dataset, or a COCO .json file of outlines.
    dataset
        A standard dataset: its classes, ids and folder layout.
    num_classes
        The masks hold the classes 0 to N - 1.
    colors
        File of 'R G B name' rows, or a table with a header, for colour masks. A class named Void
        or ignored is void.
    names
        File with a class name on each line, perhaps with its id; or JSON, such as id2label or
        nnU-Net's dataset.json, which also gives its regions and its ignore label.
    split
        File with the name of an image to score on each line.
    ignore_index
        The void value. Default: 255, unless that is a class.
    no_void
        No value is void.
    exclude
        Classes, by number or name, to leave out of the means.
    absent
        Skip the classes that neither side has, skip all that the truth lacks, or score them 0.
    pred_ids
        Whether predictions hold the dataset's label ids or train ids. Default: whichever clearly
        fits.
    truth_ids
        The same for the truth. Default: what its file names say.
    pred_map
        Relabel predictions: 'old:new,old:new', or a file of 'old new' rows. New may be 'void'.
    truth_map
        The same for the truth.
    reduce_zero_label
        The truth's 0 is void, and its classes count from 1. Predictions still count from 0.
    resize
        Resize predictions to their truth: scores bilinearly, and labels by nearest neighbour.
    align_corners
        Resize scores as torch does with align_corners=True.
    class_axis
        Predictions hold logits along this axis, or either side is one-hot along it.
    threshold
        For two classes in JPEG files, soft maps or one channel of scores: class 1 is above this
        share of white, such as 0.5, or this 8-bit level, such as 127. For logits, give 0.
    ignore_geometry
        Take volumes' voxels as stored where a header cannot be matched to the truth's.
    no_instances
        Skip Cityscapes' iIoU.
    per_image
        List every image's score.
    per_case
        With --surface, a .csv file for the scores of each case and class.
    bootstrap
        Add 95% intervals for mIoU and the case means, from this many resamples of the images.
    baseline
        Folder of another model's predictions: add paired intervals for the differences in those.
    seed
        Seed for the resampling.
    out
        Files to write the table to: .csv, .json, .md or .tex.
    columns
        The scores in .md and .tex files, such as miou pixel_accuracy iou. The last is a column for
        each class.
    digits
        Decimals in .md and .tex files, whose shares are in percent.
    """
    if not (dataset or colors or names or is_coco(truth)) and num_classes is None:
        raise InputError("give --dataset, --num-classes, --colors or --names")
    if no_void and ignore_index is not None:
        raise InputError("give --ignore-index or --no-void, not both")
    void: IgnoreIndex = "auto" if ignore_index is None and not no_void else ignore_index
    wanted = measure_keywords(measures, columns)
    class_names, own_void, regions = _read_names(names) if names else DatasetLabels([])
    void = own_void if void == "auto" else void
    if regions and not wanted["surface"]:
        warnings.warn(f"{names}: its regions are scored only with --surface", stacklevel=1)
    elif regions and not wanted["regions"]:
        wanted["regions"] = regions
    resamples = RESAMPLES if bootstrap is None else bootstrap
    whole_number(resamples, "--bootstrap", 1, MAX_RESAMPLES)
    wants_interval = bootstrap is not None or baseline is not None or (seed != 0 and len(pred) > 1)
    check_report(report, photos)
    check_tables(out, None, digits, TABLE_STARTS)
    for name in columns:
        one_of(name, "each of --columns", [s.field for s in SCORES if s.per != "category"])
    if per_case:
        _check_per_case(per_case, out, wanted["surface"])

    with running.start() as how:
        evaluate: Callable[..., Any] = partial(
            evaluate_semantic,
            truth=truth,
            num_classes=num_classes,
            dataset=dataset,
            colors=colors,
            class_names=class_names or None,
            pred_pattern=pred_pattern,
            truth_pattern=truth_pattern,
            threshold=threshold,
            alpha=alpha,
            ignore_geometry=ignore_geometry,
            split=split,
            ignore_index=void,
            exclude=[int(label) if label.isdecimal() else label for label in exclude],
            absent=absent,
            pred_map=read_label_map(pred_map) if pred_map else None,
            truth_map=read_label_map(truth_map) if truth_map else None,
            pred_ids=pred_ids,
            truth_ids=truth_ids,
            reduce_zero_label=reduce_zero_label,
            resize=resize,
            align_corners=align_corners,
            class_axis=class_axis,
            per_image=per_image or wants_interval,
            **wanted,
            **how,
        )
        models = evaluate(pred, instances=not no_instances)
        other = evaluate([baseline], instances=False)[0] if baseline else None

    if wants_interval:
        models = _with_intervals(models, other, resamples, seed)
    models = models if per_image else models.without_images()
    result = models if len(models) > 1 else models[0]
    for path in out:
        write_semantic_table(path, result, columns=columns, digits=digits)
    if per_case:
        write_case_table(per_case, result)
    save_report(report, result, photos=photos)
    if per_image and not as_json:
        print(_image_table(models), end="\n\n")
    show(result, as_json)


def _read_names(path: Path) -> DatasetLabels:
    if is_dataset_json(path):
        return read_dataset_json(path)
    names = read_class_names(path)
    return DatasetLabels(names, names.index(CVAT_VOID) if CVAT_VOID in names else "auto")


def _check_per_case(path: Path, out: Sequence[Path], has_surface: bool) -> None:
    if not has_surface:
        raise InputError("--per-case has no effect without --surface")
    if path.resolve() in map(Path.resolve, out):
        raise InputError(f"{path}: is given to both --out and --per-case")
    check_tables([path], None, 1, CASES_START)


def _with_intervals(
    models: SemanticComparison, baseline: SemanticResult | None, resamples: int, seed: int
) -> SemanticComparison:
    interval = partial(miou_interval, resamples=resamples, seed=seed)
    of_cases = partial(case_intervals, resamples=resamples, seed=seed)
    results = {}
    for method, result in zip(models.methods, models, strict=True):
        if cases := result.cases:
            differences = of_cases(result, baseline) if baseline else None
            cases = dataclasses.replace(cases, intervals=of_cases(result), differences=differences)
        difference = interval(result, baseline) if baseline else None
        results[method] = dataclasses.replace(
            result, interval=interval(result), difference=difference, cases=cases
        )
    return compare_semantic(results, resamples=resamples, seed=seed)


def _image_table(models: SemanticComparison) -> Table:
    images = zip(*(result.per_image or () for result in models), strict=True)
    rows = [[scores[0].name, *(score.miou for score in scores)] for scores in images]
    return Table("Images", ["Image", *(models.methods if len(models) > 1 else ["mIoU"])], rows)
