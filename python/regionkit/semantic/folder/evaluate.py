"""Scoring a folder of semantic masks."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain, islice

import numpy as np

from regionkit._base.alpha import ALPHA_RULES, AlphaRule
from regionkit._base.checks import listing, one_of
from regionkit._base.errors import InputError
from regionkit._run.patterns import Patterns
from regionkit._run.readings import Readings
from regionkit._run.runner import Progress, run
from regionkit.io.files import FileError, PathLike
from regionkit.semantic.accumulator import Accumulator
from regionkit.semantic.cells import SIDES, empty_cells
from regionkit.semantic.encoding import COLOUR, INVALID, LabelMap
from regionkit.semantic.folder import thresholds
from regionkit.semantic.folder.ids import detect_pred_ids, refuse_other_ids, refuse_train_id_truth
from regionkit.semantic.folder.job import CountedFiles, CountImage, ShapeMismatch, check_values
from regionkit.semantic.folder.layout import Images
from regionkit.semantic.folder.reading import MaskReader
from regionkit.semantic.formats.class_tables import ColourTable, read_colour_table
from regionkit.semantic.inputs import IgnoreIndex
from regionkit.semantic.measures import asked_for, needing
from regionkit.semantic.pairs import CountedImage, Pairs
from regionkit.semantic.presets import ID_KINDS, PRESETS, WITH_OWN_IDS, DatasetName, IdKind
from regionkit.semantic.protocol import ClassNames, Protocol, make_protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent

# After a prediction of the wrong size, this many more images are looked at, to list others too.
MISMATCH_SEARCH = 200
NOT_IN_TABLE = "the colour table has no such row"


def evaluate_semantic(
    pred: PathLike,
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
    resize: bool = False,
    class_axis: int | None = None,
    threshold: float | None = None,
    alpha: AlphaRule = "auto",
    per_image: bool = False,
    instances: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **measures: bool,
) -> SemanticResult:
    """Score the masks under `pred` against those of the same name under `truth`.

    Parameters
    ----------
    pred, truth
        The folders. With `dataset`, `truth` may also be the dataset's root.
    num_classes, dataset, class_names
        The classes: their number, a standard dataset's, or their names.
    ignore_index, exclude, absent, pred_map, truth_map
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
    resize
        Resize predictions to their truth, by nearest neighbour.
    class_axis
        Predictions hold logits along this axis, or either side is one-hot along it.
    threshold
        For two classes in JPEG files, or with soft edges: class 1 is above this share of white,
        such as 0.5, or above this 8-bit level, such as 127.
    alpha
        "mask" always takes a file's alpha for its mask, and "ignore" never does.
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
        Optional measures to add, by name: `boundary=True` for Boundary IoU.

    Returns
    -------
    SemanticResult
        The scores, and what was done to the files to get them.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> result.images, 0 < result.miou < 1
    (4, True)
    """
    on_masks = asked_for(measures)
    table = None if colors is None else read_colour_table(colors)
    if table:
        if dataset or class_names or threshold is not None:
            raise InputError("colors gives the classes: give no dataset, class_names or threshold")
        class_names = table.names
        ignore_index = table.void_class() if ignore_index == "auto" else ignore_index
    protocol = make_protocol(num_classes, ignore_index, dataset, class_names, exclude, absent)
    one_of(truth_ids, "truth_ids", (None, *ID_KINDS))
    preset = PRESETS[dataset] if dataset else None
    images = Images(pred, truth, preset, truth_ids, split, pred_pattern, truth_pattern)
    share = None if threshold is None else thresholds.share_of_white(threshold)
    reading = table, class_axis, share, one_of(alpha, "alpha", ALPHA_RULES)

    trusts_names = truth_ids is None and truth_map is None
    truth_ids = images.truth_ids if trusts_names else truth_ids
    protocol = protocol.with_ids("truth", truth_ids, truth_map)
    has_own_ids = dataset in WITH_OWN_IDS
    ids_matter = has_own_ids and pred_map is None and class_axis is None and share is None
    if pred_ids is None and ids_matter:
        sample = _refuse_mismatches(map(CountImage(MaskReader(protocol, *reading), resize), images))
        pred_ids = detect_pred_ids((image for image, _, _ in sample), protocol)
    elif pred_ids is None and pred_map is None and preset and not has_own_ids:
        pred_ids = "label"  # these are its train ids, and also its colours
    protocol = protocol.with_ids("pred", pred_ids, pred_map)
    if table:
        protocol = _with_colours(protocol, table)
    if share is not None:
        protocol = thresholds.with_foreground(protocol)

    chosen = needing("matrix", "pairs") + on_masks
    if instances and preset and preset.instance_files and images.find_instances(preset):
        chosen += needing("instances")
    true_values: set[int] = set()
    inspect = partial(_check_batch, protocol, pred_ids if ids_matter else None, true_values)
    cells = empty_cells(protocol.num_classes)
    counts = Accumulator(protocol, cells, chosen, per_image, inspect=inspect)
    job = CountImage(MaskReader(protocol, *reading), resize, on_masks)
    parts = run(job, images, len(images), workers=workers, executor=executor, progress=progress)
    readings = {side: Readings() for side in SIDES}
    for image, pred_ways, truth_ways in _refuse_mismatches(parts):
        counts.add_counted(image)
        readings["pred"].add(image.files.pred, pred_ways)
        readings["truth"].add(image.files.truth, truth_ways)
    counts.flush()

    if dataset and trusts_names and truth_ids == "label":
        refuse_train_id_truth(true_values, dataset)
    for side, label_map in zip(SIDES, (truth_map, pred_map), strict=True):
        if alpha == "auto":
            readings[side].check_alpha()
        thresholds.check_readings(readings[side], side, label_map is not None)
    thresholds.refuse_flat_truth(readings["truth"], true_values)
    result = counts.result(
        pred_ids=pred_ids if has_own_ids else None,
        predictions_without_truth=images.pairing.unpaired[0],
        paired_by=images.pairing.paired_by[0],
        resized=readings["pred"].counts["resized"],
        read_from_alpha=sum(side.counts["alpha"] for side in readings.values()),
        thresholded=sum(side.counts["threshold"] for side in readings.values()),
    )
    return dataclasses.replace(result, read_masks=partial(job.read_masks, result.black_and_white))


def _check_batch(
    protocol: Protocol,
    pred_ids: IdKind | None,
    true_values: set[int],
    batch: Sequence[CountedImage],
    pairs: Pairs,
) -> None:
    """Refuse, by name, a file with other ids or an invalid label. Also adds to `true_values`."""
    if pred_ids:
        refuse_other_ids(batch, pairs, protocol, pred_ids)
    truth = np.unique(pairs.truth)
    if INVALID in protocol.truth.look_up(truth) or INVALID in protocol.pred.look_up(pairs.pred):
        for image in batch:
            check_values(image, protocol)
    true_values.update(truth.tolist())


def _with_colours(protocol: Protocol, table: ColourTable) -> Protocol:
    colours = {COLOUR + colour: label for colour, label in table.classes.items()}
    truth, pred = (protocol.encoding_of(side).extended(colours, NOT_IN_TABLE) for side in SIDES)
    return protocol._replace(pred=pred, truth=truth)


def _refuse_mismatches(parts: Iterator[CountedFiles | ShapeMismatch]) -> Iterator[CountedFiles]:
    """Yield the counts. At the first shape mismatch, raise an error that also lists later ones."""
    for part in parts:
        if isinstance(part, ShapeMismatch):
            nearby = chain([part], islice(parts, MISMATCH_SEARCH))
            others = (other for other in nearby if isinstance(other, ShapeMismatch))
            found = [f"{path} has shape {shape}, not {true}" for path, shape, true in others]
            if len(part.shape) != len(part.true_shape):
                advice = "For logits or one-hot masks, give --class-axis (class_axis)"
            elif part.shape == part.true_shape[::-1]:
                advice = "One side is transposed; EXIF tags are not applied to semantic masks"
            else:
                advice = "To resize them, give --resize (resize=True)"
            raise FileError(
                f"predictions differ in size from their truth: {listing(found)}. {advice}"
            )
        yield part
