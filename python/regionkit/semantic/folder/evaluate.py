"""Scoring a folder of semantic masks."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, overload

from regionkit._base.alpha import ALPHA_RULES, AlphaRule
from regionkit._base.arrays import Array
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._run.methods import distinct_names
from regionkit._run.patterns import Patterns
from regionkit._run.runner import Progress, run
from regionkit.io.files import PathLike
from regionkit.semantic.comparison import SemanticComparison, compare_semantic
from regionkit.semantic.encoding import LabelMap
from regionkit.semantic.folder import thresholds
from regionkit.semantic.folder.coco_truth import CocoTruth, is_coco
from regionkit.semantic.folder.ids import detect_pred_ids, refuse_train_id_truth
from regionkit.semantic.folder.job import CountImage
from regionkit.semantic.folder.layout import Images
from regionkit.semantic.folder.mismatches import refuse_mismatches
from regionkit.semantic.folder.reading import MaskReader
from regionkit.semantic.folder.tally import Tally
from regionkit.semantic.formats.class_tables import read_colour_table
from regionkit.semantic.inputs import IgnoreIndex
from regionkit.semantic.measures.chosen import Chosen, asked_for
from regionkit.semantic.measures.per_image import ImageScore
from regionkit.semantic.outputs import Output, output_of
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.presets import ID_KINDS, PRESETS, WITH_OWN_IDS, DatasetName, IdKind
from regionkit.semantic.protocol import ClassNames, make_protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent

Folders: TypeAlias = list[Any] | tuple[PathLike, ...] | Mapping[str, PathLike]


@overload
def evaluate_semantic(
    pred: PathLike, truth: PathLike, num_classes: int | None = None, **options: Any
) -> SemanticResult: ...
@overload
def evaluate_semantic(
    pred: Folders, truth: PathLike, num_classes: int | None = None, **options: Any
) -> SemanticComparison: ...
def evaluate_semantic(
    pred: PathLike | Folders,
    truth: PathLike,
    num_classes: int | None = None,
    *,
    dataset: DatasetName | None = None,
    colors: PathLike | None = None,
    class_names: ClassNames | None = None,
    split: PathLike | Iterable[str] | None = None,
    pred_pattern: Patterns = None,
    truth_pattern: Patterns = None,
    ignore_index: IgnoreIndex = "auto",
    exclude: Iterable[int | str] = (),
    absent: Absent = "skip",
    pred_map: LabelMap | None = None,
    truth_map: LabelMap | None = None,
    pred_ids: IdKind | None = None,
    truth_ids: IdKind | None = None,
    reduce_zero_label: bool = False,
    resize: bool = False,
    align_corners: bool = False,
    class_axis: int | None = None,
    threshold: float | None = None,
    alpha: AlphaRule = "auto",
    ignore_geometry: bool = False,
    per_image: bool = False,
    instances: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **measures: Any,
) -> SemanticResult | SemanticComparison:
    """Score the masks under `pred` against those of the same name under `truth`.

    Parameters
    ----------
    pred
        A folder. To compare models, a list of folders, or a dict of them by the models' names.
    truth
        A folder, a `dataset`'s root, or a COCO `.json` file of outlines.
    num_classes, dataset, class_names
        The classes: their number, a standard dataset's, or their names.
    ignore_index, exclude, absent, pred_map, truth_map, reduce_zero_label
        As for `SemanticMeter`.
    colors
        A file of `R G B name` rows, for colour masks. A class named Void or ignored is void.
    split
        The images to score: a file with a name on each line, or the names. Default: all the truth.
    pred_pattern, truth_pattern
        How that side's files are named, such as "{name}_pred.png". Of several, the folder takes
        the first that fits any of its files.
    pred_ids, truth_ids
        Whether a dataset's files hold its "label" ids or "train" ids. By default the truth's file
        names tell, and predictions are read in the way that clearly fits, or else refused.
    resize, align_corners
        Resize predictions to their truth. Scores are resized as by torch's bilinear `interpolate`
        with this `align_corners`, and labels by nearest neighbour.
    class_axis
        Predictions hold logits along this axis, or either side is one-hot along it.
    threshold
        For two classes in JPEG files, soft maps or one channel of scores: class 1 is above this
        share of white, such as 0.5, or this 8-bit level, such as 127. For logits, give 0.
    alpha
        "mask" always takes a file's alpha for its mask, and "ignore" never does.
    ignore_geometry
        Take a volume's voxels as stored if its header cannot be matched to its truth's. By default
        it is refused. Flipped and reordered axes are turned to match either way.
    per_image
        Keep every image's score and counts, as `miou_interval` needs.
    instances
        Add Cityscapes' iIoU, if the truth has instance files.
    workers
        Threads to use. Default: the CPUs this process may use.
    executor
        Does the work in their place, perhaps on other machines.
    progress
        Called with the number of images that are done, and the number of all.
    **measures
        Optional measures to add, and their options, as for `SemanticMeter`: `boundary=True` or
        `surface=True`. By default the `spacing` is that in each truth's header.

    Returns
    -------
    SemanticResult or SemanticComparison
        The scores, and what was done to the files to get them; for a list or dict, each model's.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> result.images, 0 < result.miou < 1
    (4, True)
    """
    on_masks, folders = asked_for(measures), _named_folders(pred)
    table = None if colors is None else read_colour_table(colors)
    if table:
        if dataset or class_names or threshold is not None:
            raise InputError("colors gives the classes: give no dataset, class_names or threshold")
        class_names = table.names
        ignore_index = table.void_class() if ignore_index == "auto" else ignore_index
    one_of(truth_ids, "truth_ids", (None, *ID_KINDS))
    coco = CocoTruth(truth, truth_ids, num_classes) if is_coco(truth) else None
    if coco and (dataset or table):
        raise InputError("a COCO file gives the classes: give no dataset or colors")
    if coco and not (class_names or truth_map):
        names = coco.class_names[1:] if reduce_zero_label else coco.class_names
        class_names = names if num_classes in (None, len(names)) else None
    protocol = make_protocol(num_classes, ignore_index, dataset, class_names, exclude, absent)
    preset = PRESETS[dataset] if dataset else None
    images = Images(
        [*folders.values()], coco or truth, preset, truth_ids, split, pred_pattern, truth_pattern
    )

    trusts_names = truth_ids is None and truth_map is None and not reduce_zero_label
    truth_ids = None if coco else images.truth_ids if trusts_names else truth_ids
    protocol = protocol.with_truth(truth_ids, truth_map, reduce_zero_label)
    output = output_of(class_axis, resize, align_corners, None) or Output()
    share = None if threshold is None else thresholds.share_of_white(threshold)
    alpha = one_of(alpha, "alpha", ALPHA_RULES)
    reader = MaskReader(protocol, table, output, share, alpha, bool(ignore_geometry))
    has_own_ids = dataset in WITH_OWN_IDS
    ids_matter = has_own_ids and pred_map is None and class_axis is None and share is None
    if pred_ids is None and pred_map is None and preset and not has_own_ids:
        pred_ids = "label"  # these are its train ids, and also its colours
    all_ids = [
        _detect_ids(reader, images, model) if ids_matter and pred_ids is None else pred_ids
        for model in range(len(folders))
    ]
    job = CountImage([reader.for_model(ids, pred_map) for ids in all_ids], on_masks)

    chosen = on_masks.adding("matrix", "pairs")
    if instances and preset and preset.instance_files and images.find_instances(preset):
        chosen = chosen.adding("instances")
    tallies = [
        Tally(own, ids if ids_matter else None, chosen, per_image or len(folders) > 1)
        for own, ids in zip(job.readers, all_ids, strict=True)
    ]
    counted = run(job, images, len(images), workers=workers, executor=executor, progress=progress)
    for parts in refuse_mismatches(counted):
        for tally, part in zip(tallies, parts, strict=True):
            tally.add(part)

    results = {}
    for model, (method, tally) in enumerate(zip(folders, tallies, strict=True)):
        tally.counts.flush()
        if dataset and trusts_names and truth_ids == "label":
            refuse_train_id_truth(tally.true_values, dataset)
        result = tally.result(
            {"pred": pred_map is not None, "truth": truth_map is not None},
            method=method,
            palette=table.palette() if table else preset.palette if preset else None,
            pred_ids=all_ids[model] if has_own_ids else None,
            predictions_without_truth=images.pairing.unpaired[model],
            paired_by=images.pairing.paired_by[model],
        )
        if coco:
            coco.check_numbering(result)
        read = partial(job.read_masks, model, result.black_and_white)
        results[method] = replace(result, read_masks=partial(_read_again, read, coco))
    if isinstance(pred, str | os.PathLike):
        return results[method]
    comparison = compare_semantic(results)
    return comparison if per_image else comparison.without_images()


def _named_folders(pred: PathLike | Folders) -> dict[str, PathLike]:
    if not (isinstance(pred, str | os.PathLike) or len(pred)):
        raise InputError("pred holds no folder of predictions")
    if isinstance(pred, Mapping):
        return {str(name): folder for name, folder in pred.items()}
    folders: Sequence[PathLike] = [pred] if isinstance(pred, str | os.PathLike) else pred
    return dict(zip(distinct_names(folders), folders, strict=True))


def _detect_ids(reader: MaskReader, images: Images, model: int) -> IdKind:
    count = CountImage([reader], Chosen())
    sample = refuse_mismatches(count([files[model]]) for files in images)
    return detect_pred_ids((image for [(image, _, _)] in sample), reader.protocol)


def _read_again(
    read: Callable[[ImageFiles], tuple[Array, Array]],
    coco: CocoTruth | None,
    image: ImageScore | ImageFiles,
) -> tuple[Array, Array]:
    if isinstance(image, ImageScore):
        image = ImageFiles(image.name, str(image.pred_path), str(image.truth_path))
    return read(image._replace(draw_truth=coco.drawing(image.truth) if coco else None))
