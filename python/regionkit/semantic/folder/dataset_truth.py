"""A dataset's truth in a form of its own: a MATLAB label map, or one band of a deep PNG."""

from collections.abc import Sequence

import numpy as np

from regionkit._base.errors import InputError
from regionkit.io.files import blaming
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask
from regionkit.io.matlab import read_matrix
from regionkit.semantic.inputs import whole_labels
from regionkit.semantic.presets import PRESETS, DatasetName

MAT_SUFFIX = ".mat"
LAST_MAT_ID = 459


def read_truth(path: str, dataset: DatasetName | None) -> Mask:
    """Read a true mask. A dataset's own kind of file gives its label ids."""
    preset = PRESETS[dataset] if dataset else None
    if preset and preset.mat_ids and path.lower().endswith(MAT_SUFFIX):
        with blaming(path):
            return _read_label_map(path, preset.mat_ids)
    mask = read_mask(path)
    if preset and preset.label_band is not None and mask.band_axis is not None and mask.bits == 16:
        return Mask(mask.bands_last()[..., preset.label_band], bits=16)
    return mask


def _read_label_map(path: str, mat_ids: Sequence[int]) -> Mask:
    numbers = whole_labels(read_matrix(path, "LabelMap"), "LabelMap")
    if not 0 <= numbers.min(initial=0) <= numbers.max(initial=0) <= LAST_MAT_ID:
        raise InputError(f"holds numbers beyond PASCAL Context's 1 to {LAST_MAT_ID}")
    label_ids = np.zeros(LAST_MAT_ID + 1, np.uint8)
    label_ids[list(mat_ids)] = range(1, len(mat_ids) + 1)
    return Mask(label_ids[numbers], bits=8)
