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
from regionkit.semantic.accumulator import Accumulator, Counted, Extras
from regionkit.semantic.cells import SIDES, empty_cells
from regionkit.semantic.encoding import COLOUR, STRAY, LabelMap
from regionkit.semantic.folder import thresholds
from regionkit.semantic.folder.ids import detect_pred_ids, refuse_other_ids, refuse_train_id_truth
from regionkit.semantic.folder.job import CountedFiles, CountImage, Misfit, check_values
from regionkit.semantic.folder.layout import Images
from regionkit.semantic.folder.reading import MaskReader
from regionkit.semantic.formats.class_tables import ColourTable, read_colour_table
from regionkit.semantic.inputs import IgnoreIndex
from regionkit.semantic.instances import InstanceTotals
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.presets import AMBIGUOUS, IDS, Dataset, Ids
from regionkit.semantic.protocol import ClassNames, Protocol, make_protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent

# After a prediction of the wrong size, this many more images are looked at, to list others too.
MISFIT_SEARCH = 200


def evaluate_semantic(
    pred: PathLike,
    truth: PathLike,
    num_classes: int | None = None,
    *,
    dataset: Dataset | None = None,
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
    pred_ids: Ids | None = None,
    truth_ids: Ids | None = None,
    resize: bool = False,
    class_axis: int | None = None,
    threshold: float | None = None,
    alpha: AlphaRule = "auto",
    per_image: bool = False,
    boundary: bool = False,
    instances: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> SemanticResult:
    """Score the masks under `pred` against those of the same name under `truth`.

    The options that are not described here are those of `SemanticMeter`.

    Parameters
    ----------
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
    instances
        Add Cityscapes' iIoU, if the truth has instance files.

    Returns
    -------
    SemanticResult
        The scores, and what was done to the files to get them.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> evaluate_semantic("semantic/truth", "semantic/truth", 5).miou
    1.0
    """
    table = None if colors is None else read_colour_table(colors)
    if table:
        if dataset or class_names or threshold is not None:
            raise InputError("colors gives the classes: give no dataset, class_names or threshold")
        class_names = table.names
        ignore_index = table.void_class() if ignore_index == "auto" else ignore_index
    protocol = make_protocol(num_classes, dataset, class_names, ignore_index, exclude, absent)
    one_of(truth_ids, "truth_ids", (None, *IDS))
    images = Images(pred, truth, dataset, truth_ids, split, pred_pattern, truth_pattern)
    share = None if threshold is None else thresholds.share_of_white(threshold)
    reader = partial(
        MaskReader,
        colours=table,
        class_axis=class_axis,
        threshold=share,
        alpha=one_of(alpha, "alpha", ALPHA_RULES),
    )

    trusts_names = truth_ids is None and truth_map is None
    truth_ids = images.truth_ids if trusts_names else truth_ids
    protocol = protocol._replace(truth=protocol.encoding("truth", truth_ids, truth_map))
    ids_matter = dataset in AMBIGUOUS and pred_map is None and class_axis is None and share is None
    if pred_ids is None and ids_matter:
        sample = _fitting(map(CountImage(reader(protocol), resize), images))
        pred_ids = detect_pred_ids((part.counted for part in sample), protocol)
    elif pred_ids is None and pred_map is None and dataset == "voc":
        pred_ids = "label"  # its train ids, and also its colours
    protocol = protocol._replace(pred=protocol.encoding("pred", pred_ids, pred_map))
    if table:
        protocol = _with_colours(protocol, table)
    if share is not None:
        protocol = thresholds.with_foreground(protocol)

    has_instances = instances and dataset == "cityscapes" and images.find_instances()
    inspect = _Inspector(protocol, pred_ids if ids_matter else None, has_instances)
    extras = Extras(image_scores=True, keep_images=per_image, boundary=boundary)
    counts = Accumulator(protocol, empty_cells(protocol.num_classes), extras, inspect)
    job = CountImage(reader(protocol), resize, boundary)
    parts = run(job, images, len(images), workers=workers, executor=executor, progress=progress)
    readings, resized = {side: Readings() for side in SIDES}, 0
    for part in _fitting(parts):
        counts.add_counted(part.counted)
        readings["pred"].add(part.files.pred, part.pred_ways)
        readings["truth"].add(part.files.truth, part.truth_ways)
        resized += part.was_resized
    counts.flush()

    if dataset and trusts_names and truth_ids == "label":
        refuse_train_id_truth(inspect.true_values, dataset)
    for side, label_map in zip(SIDES, (truth_map, pred_map), strict=True):
        if alpha == "auto":
            readings[side].check_alpha()
        thresholds.refuse_dark(readings[side])
        if label_map is None:
            thresholds.refuse_faint_or_labels(readings[side], side)
    thresholds.refuse_flat_truth(readings["truth"], inspect.true_values)
    result = counts.result(
        pred_ids=pred_ids if dataset in AMBIGUOUS else None,
        predictions_without_truth=images.pairing.unpaired[0],
        paired_by=images.pairing.paired_by[0],
        resized=resized,
        read_from_alpha=sum(side.counts["alpha"] for side in readings.values()),
        thresholded=sum(side.counts["threshold"] for side in readings.values()),
        **(inspect.weighted.fields() if inspect.weighted else {}),
    )
    return dataclasses.replace(result, read_masks=partial(job.read_masks, result.black_and_white))


class _Inspector:
    """Looks at each batch of stored values, for what only files need: their names, ids and iIoU."""

    def __init__(self, protocol: Protocol, pred_ids: Ids | None, has_instances: bool) -> None:
        self.protocol, self.pred_ids = protocol, pred_ids
        self.weighted = InstanceTotals(protocol) if has_instances else None
        self.true_values: set[int] = set()

    def __call__(self, batch: Sequence[Counted], pairs: Pairs) -> None:
        protocol = self.protocol
        if self.pred_ids:
            refuse_other_ids(batch, pairs, protocol, self.pred_ids)
        truth = np.unique(pairs.truth)
        if STRAY in protocol.truth.look_up(truth) or STRAY in protocol.pred.look_up(pairs.pred):
            for image in batch:
                check_values(image.source, image.pairs, protocol)
        self.true_values.update(truth.tolist())
        if self.weighted:
            found = [image.instance_pairs for image in batch if image.instance_pairs is not None]
            self.weighted.add(pairs, Pairs.stack(found))


def _with_colours(protocol: Protocol, table: ColourTable) -> Protocol:
    colours = {COLOUR + colour: label for colour, label in table.classes.items()}
    allowed = "the colour table has no such row"
    return protocol._replace(
        pred=protocol.pred.extended(colours, allowed),
        truth=protocol.truth.extended(colours, allowed),
    )


def _fitting(parts: Iterator[CountedFiles | Misfit]) -> Iterator[CountedFiles]:
    """Pass the counts on, until a prediction has the wrong size."""
    for part in parts:
        if isinstance(part, Misfit):
            nearby = chain([part], islice(parts, MISFIT_SEARCH))
            misfits = [str(other) for other in nearby if isinstance(other, Misfit)]
            if len(part.shape) != len(part.true_shape):
                advice = "For logits or one-hot masks, give --class-axis (class_axis)"
            elif part.shape == part.true_shape[::-1]:
                advice = "One side is transposed; EXIF tags are not applied to semantic masks"
            else:
                advice = "To resize them, give --resize (resize=True)"
            raise FileError(
                f"predictions differ in size from their truth: {listing(misfits)}. {advice}"
            )
        yield part
