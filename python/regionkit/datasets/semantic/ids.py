"""Whether saved predictions hold a dataset's label ids or its train ids."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from regionkit.datasets.semantic.job import Counted, check_values
from regionkit.io.files import FileError
from regionkit.semantic.conventions import clearly_fits_better
from regionkit.semantic.encoding import STRAY
from regionkit.semantic.pairs import Pairs, merged
from regionkit.semantic.presets import IDS, Ids
from regionkit.semantic.protocol import Protocol

MOST_IMAGES_SAMPLED = 200
OTHER: dict[Ids, Ids] = {"label": "train", "train": "label"}


def detect_pred_ids(images: Iterable[Counted], protocol: Protocol) -> Ids:
    """Look at images until one reading clearly fits, or else take the only one that is valid."""
    readings = {ids: _reading(protocol, ids) for ids in IDS}
    valid = list(IDS)
    so_far = np.empty((0, 3), np.int64)
    for image in islice(images, MOST_IMAGES_SAMPLED):
        so_far = merged(np.concatenate([so_far, image.pairs]))
        pairs = Pairs.stack([so_far])
        for ids in IDS:
            if clearly_fits_better(pairs, readings[ids], readings[OTHER[ids]])[0]:
                return ids
        still = [ids for ids in valid if STRAY not in readings[ids].pred.look_up(pairs.pred)]
        if not still:
            check_values(image.files, image.pairs, readings[valid[0]])
        valid = still
    if len(valid) > 1:
        raise ValueError(
            f"the predictions could hold the label ids of {protocol.dataset}, or its train ids "
            f"0 to {protocol.num_classes - 1}: give --pred-ids label or --pred-ids train (pred_ids)"
        )
    return valid[0]


def refuse_other_ids(batch: Sequence[Counted], pairs: Pairs, protocol: Protocol, ids: Ids) -> None:
    """Refuse a prediction that is clearly written in the other kind of ids."""
    is_other = clearly_fits_better(pairs, _reading(protocol, OTHER[ids]), protocol)
    if is_other.any():
        raise FileError(
            f"{batch[int(is_other.argmax())].files.pred}: looks like {OTHER[ids]} ids, but the "
            f"predictions are being read as {ids} ids (see --pred-ids)"
        )


def _reading(protocol: Protocol, ids: Ids) -> Protocol:
    return protocol._replace(pred=protocol.encoding("pred", ids))
