"""Whether saved masks hold a dataset's label ids or its train ids."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.files import FileError
from regionkit.semantic.encoding import COLOUR, INVALID
from regionkit.semantic.folder.job import check_values
from regionkit.semantic.numbering import MIN_CLASSES, clearly_fits_better, fits_every_class
from regionkit.semantic.pairs import CountedImage, Pairs, merged
from regionkit.semantic.presets import ID_KINDS, PRESETS, WITH_OWN_IDS, DatasetName, IdKind
from regionkit.semantic.protocol import Protocol

MAX_IMAGES_SAMPLED = 200
OTHER: dict[IdKind, IdKind] = {"label": "train", "train": "label"}
_GIVE_IDS = "give --truth-ids train or --truth-ids label (truth_ids)"


def detect_pred_ids(images: Iterator[CountedImage], protocol: Protocol) -> IdKind:
    """Look at images until one reading clearly fits, or else take the only one that is valid."""
    readings = {ids: protocol.with_ids("pred", ids) for ids in ID_KINDS}
    valid = list(ID_KINDS)
    so_far = np.empty((0, 3), np.int64)
    for image in islice(images, MAX_IMAGES_SAMPLED):
        so_far = merged(np.concatenate([so_far, image.pairs]))
        pairs = Pairs.stack([so_far])
        for ids in ID_KINDS:
            if clearly_fits_better(pairs, readings[ids], readings[OTHER[ids]])[0]:
                return ids
        still = [ids for ids in valid if INVALID not in readings[ids].pred.look_up(pairs.pred)]
        if not still:
            check_values(image, readings[valid[0]])
        valid = still
    if len(valid) == 1:
        return valid[0]
    if next(images, None) is None:  # there are no more to look at
        as_label, as_train = (readings[ids].pred.look_up(pairs.pred) for ids in ID_KINDS)
        if np.array_equal(as_label, as_train):
            return "label"  # the two agree on every value that occurs
        for ids in ID_KINDS:
            if fits_every_class(pairs, readings[ids], readings[OTHER[ids]]):
                return ids
    raise InputError(
        f"the predictions could hold the label ids of {protocol.dataset}, or its train ids "
        f"0 to {protocol.num_classes - 1}: give --pred-ids label or --pred-ids train (pred_ids)"
    )


def refuse_other_ids(
    batch: Sequence[CountedImage], pairs: Pairs, protocol: Protocol, ids: IdKind
) -> None:
    """Refuse a prediction that is clearly written in the other kind of ids."""
    is_other = clearly_fits_better(pairs, protocol.with_ids("pred", OTHER[ids]), protocol)
    if is_other.any():
        raise FileError(
            f"{batch[int(is_other.argmax())].files.pred}: looks like {OTHER[ids]} ids, but the "
            f"predictions are being read as {ids} ids (see --pred-ids)"
        )


def refuse_train_id_truth(values: set[int], dataset: DatasetName) -> None:
    """Refuse truth that is named as label ids are, but whose values all suit train ids better."""
    preset = PRESETS[dataset]
    count = len(preset.names)
    if preset.is_in_colour and any(0 < value < COLOUR for value in values):
        raise InputError(
            f"{dataset}'s own truth is in colour, and conversions number it in different ways. If "
            f"0 is void and the classes are 1 to {count}, give --truth-ids label; if they are 0 to "
            f"{count - 1}, give --truth-ids train (truth_ids)"
        )
    if dataset in WITH_OWN_IDS and values - {255} == set(range(count)):
        raise InputError(
            f"the truth holds exactly 0 to {count - 1}, so it looks like train ids: {_GIVE_IDS}"
        )
    unused = values & preset.unused_ids
    has_unused = 0 < min(MIN_CLASSES, len(preset.unused_ids)) <= len(unused)
    if has_unused and values <= {*range(count), 255}:
        raise InputError(
            f"the truth holds {listing(sorted(unused))}, which {dataset}'s own files never do, so "
            f"it looks like train ids: {_GIVE_IDS}"
        )
