"""Scoring a folder of semantic masks."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import chain, islice

import numpy as np

from regionkit._checks import listing, one_of
from regionkit._errors import InputError
from regionkit.datasets.runner import Progress, run
from regionkit.datasets.semantic.ids import detect_pred_ids, refuse_other_ids, refuse_train_id_truth
from regionkit.datasets.semantic.job import Counted, CountImage, Misfit, check_values
from regionkit.datasets.semantic.layout import Pairing
from regionkit.io.class_tables import ColourTable, read_colour_table
from regionkit.io.files import FileError, PathLike
from regionkit.semantic.encoding import COLOUR, Encoding, LabelMap
from regionkit.semantic.images import ImageSummary
from regionkit.semantic.inputs import IgnoreIndex
from regionkit.semantic.instances import InstanceTotals
from regionkit.semantic.pairs import BATCH_IMAGES, BATCH_PAIRS, Pairs
from regionkit.semantic.presets import AMBIGUOUS, IDS, Dataset, Ids
from regionkit.semantic.protocol import ClassNames, Protocol, make_protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import Absent
from regionkit.semantic.totals import Totals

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
    ignore_index: IgnoreIndex = "auto",
    exclude: Iterable[int | str] = (),
    absent: Absent = "skip",
    pred_map: LabelMap | None = None,
    truth_map: LabelMap | None = None,
    pred_ids: Ids | None = None,
    truth_ids: Ids | None = None,
    resize: bool = False,
    class_axis: int | None = None,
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
        A file of `R G B name` rows, for colour masks. A class named Void is void.
    split
        The images to score: a file with a name on each line, or the names. Default: all the truth.
    pred_ids, truth_ids
        Whether a dataset's files hold its "label" ids or "train" ids. By default the truth's file
        names tell, and predictions are read in the way that clearly fits; a doubt is an error.
    resize
        Resize predictions to their truth, by nearest neighbour.
    class_axis
        Predictions are `.npy` files of logits, along this axis.
    instances
        Add Cityscapes' iIoU, if the truth has instance files.
    """
    table = None if colors is None else read_colour_table(colors)
    if table:
        if dataset or class_names:
            raise InputError("colors names the classes, so give no dataset or class_names with it")
        class_names = table.names
        ignore_index = _void_class(table) if ignore_index == "auto" else ignore_index
    protocol = make_protocol(num_classes, dataset, class_names, ignore_index, exclude, absent)
    images = Pairing(pred, truth, dataset, one_of(truth_ids, "truth_ids", (None, *IDS)), split)

    trusts_names = truth_ids is None and truth_map is None
    truth_ids = images.truth_ids if trusts_names else truth_ids
    protocol = protocol._replace(truth=protocol.encoding("truth", truth_ids, truth_map))
    job = CountImage(protocol, table, resize, class_axis, boundary=False)
    ids_matter = dataset in AMBIGUOUS and pred_map is None and class_axis is None
    if pred_ids is None and ids_matter:
        pred_ids = detect_pred_ids(_fitting(map(job, images)), protocol)
    elif pred_ids is None and pred_map is None and dataset == "voc":
        pred_ids = "label"  # its train ids, and also its colours
    protocol = protocol._replace(pred=protocol.encoding("pred", pred_ids, pred_map))
    if table:
        protocol = _with_colours(protocol, table)

    totals = Totals(protocol, ImageSummary(protocol, keep=per_image), boundary)
    has_instances = instances and dataset == "cityscapes" and images.find_instances()
    weighted = InstanceTotals(protocol) if has_instances else None
    job = CountImage(protocol, table, resize, class_axis, boundary)
    parts = run(job, images, len(images), workers=workers, executor=executor, progress=progress)
    true_values: set[int] = set()
    for batch in _batches(_fitting(parts)):
        pairs = Pairs.stack([image.pairs for image in batch])
        if ids_matter and pred_ids:
            refuse_other_ids(batch, pairs, protocol, pred_ids)
        _add(totals, batch, pairs)
        true_values.update(np.unique(pairs.truth).tolist())
        if weighted:
            found = [image.instance_pairs for image in batch if image.instance_pairs is not None]
            weighted.add(pairs, Pairs.stack(found))

    if dataset and trusts_names and truth_ids == "label":
        refuse_train_id_truth(true_values, dataset)
    if protocol.num_classes == 2 and ignore_index == "auto":
        _, true, predicted, _ = totals.areas()
        if 255 in true_values and truth_map is None and not true[1]:
            raise _black_and_white("truth")
        if totals.void_predictions.any() and pred_map is None and not predicted[1]:
            raise _black_and_white("pred")
    return totals.result(
        read_masks=job.read_masks,
        pred_ids=pred_ids if dataset in AMBIGUOUS else None,
        predictions_without_truth=images.predictions_without_truth,
        **(weighted.fields() if weighted else {}),
    )


def _void_class(table: ColourTable) -> int | None:
    names = [name and name.lower() for name in table.names]
    return names.index("void") if "void" in names else None


def _with_colours(protocol: Protocol, table: ColourTable) -> Protocol:
    colours = {COLOUR + colour: label for colour, label in table.classes.items()}
    allowed = "the colour table has no such row"
    return protocol._replace(
        pred=Encoding(protocol.pred.table | colours, allowed),
        truth=Encoding(protocol.truth.table | colours, allowed),
    )


def _fitting(parts: Iterator[Counted | Misfit]) -> Iterator[Counted]:
    """Pass the counts on, until a prediction has the wrong size."""
    for part in parts:
        if isinstance(part, Misfit):
            nearby = chain([part], islice(parts, MISFIT_SEARCH))
            misfits = [str(other) for other in nearby if isinstance(other, Misfit)]
            raise FileError(
                f"predictions differ in size from their truth: {listing(misfits)}. "
                "To resize them, give --resize (resize=True)"
            )
        yield part


def _batches(images: Iterable[Counted]) -> Iterator[list[Counted]]:
    batch, pairs = [], 0
    for image in images:
        batch.append(image)
        pairs += len(image.pairs)
        if len(batch) == BATCH_IMAGES or pairs > BATCH_PAIRS:
            yield batch
            batch, pairs = [], 0
    if batch:
        yield batch


def _add(totals: Totals, batch: Sequence[Counted], pairs: Pairs) -> None:
    try:
        totals.add(pairs, [image.files[:3] for image in batch])
    except ValueError:
        for image in batch:  # say which file it was
            check_values(image.files, image.pairs, totals.protocol)
        raise
    totals.add_bands(image.bands for image in batch if image.bands is not None)


def _black_and_white(side: str) -> InputError:
    """In two-class masks of 0 and 255, the default void would hide the whole second class."""
    return InputError(
        f"the {side} masks hold 255 but never 1. If 255 is the second class, give "
        f"--{side}-map 255:1 ({side}_map); if it is void, give --ignore-index 255"
    )
