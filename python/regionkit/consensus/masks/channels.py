"""Refusing colours and one-hot classes, whose channels would each be voted on alone."""

from collections.abc import Sequence

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.consensus.masks.void import LOWEST_GREY

# Smaller masks may look like either by chance.
MIN_SIDE = 16


def refuse_channels(masks: Sequence[Array]) -> None:
    """Look at masks of one shape. A vote by channel could give what is nobody's class or colour."""
    shape = masks[0].shape
    if len(shape) < 3 or sorted(shape)[-2] <= MIN_SIDE:
        return
    for axis, length in enumerate(shape):
        if length > 1 and all(_is_one_hot(mask, axis) for mask in masks):
            raise InputError(
                f"masks of shape {shape} are one-hot along axis {axis}: give each mask's "
                f"`argmax({axis})`. If they hold labels, flatten them"
            )
    if shape[-1] in (3, 4) and any(map(_is_coloured, masks)):
        raise InputError(
            f"masks of shape {shape} seem to hold colours: give one label for each pixel, or give "
            "the files to merge_masks. If they are thin volumes, move the last axis to the front"
        )


def _is_one_hot(mask: Array, axis: int) -> bool:
    planes = mask.swapaxes(0, axis)
    if np.count_nonzero(planes.T[(0,) * (mask.ndim - 1)]) != 1:  # a corner mostly settles it
        return False
    return bool((np.count_nonzero(planes, axis=0) == 1).all())


def _is_coloured(mask: Array) -> bool:
    return bool(mask.max() >= LOWEST_GREY and (mask[..., 1:3] != mask[..., :1]).any())
