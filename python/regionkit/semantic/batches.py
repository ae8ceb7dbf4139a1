"""Telling the images or volumes in a batch apart."""

from collections.abc import Sequence

from regionkit._base.arrays import Array, as_array
from regionkit._base.errors import InputError
from regionkit.semantic.class_axis import has_channels
from regionkit.semantic.surfaces.comparison import Spacing


def split(labels: Array, axes: int) -> list[Array]:
    """Return the images of a batch. A last axis of length 1 is a channel."""
    shape = labels.shape
    if len(shape) <= axes:
        return [labels]
    return list(labels.reshape(-1, *(shape[:-1] if shape[-1] == 1 else shape)[-axes:]))


def each_image(
    pairs: Sequence[tuple[Array, Array]],
    is_list: bool,
    image_axes: int | None,
    spacing: Spacing,
    needs_spacing: bool,
) -> list[tuple[Array, Array, Spacing]]:
    """Return each image's prediction, truth and spacing, which may have a row for each."""
    sizes = None if spacing is None else as_array(spacing, "spacing")
    spaced_axes = sizes.shape[-1] if sizes is not None and sizes.ndim else None
    if image_axes and spaced_axes not in (None, image_axes):
        raise InputError(f"spacing has {spaced_axes} numbers, but image_axes is {image_axes}")
    images: list[tuple[Array, Array]] = []
    for pred, truth in pairs:
        if truth.ndim == 2 and image_axes != 1:
            images.append((pred, truth))
            continue
        axes, long_axes = image_axes or spaced_axes, sum(length > 1 for length in truth.shape)
        if axes in (None, 2) and has_channels(truth.shape):
            raise InputError(
                f"masks of shape {truth.shape} seem to have channels: for scores of each "
                "image, give one channel, or image_axes=3 for volumes"
            )
        is_volume = is_list and long_axes == 3
        is_slice = needs_spacing and long_axes == 2 and axes != 3
        leading = truth.shape[: -(axes or 2) - (truth.shape[-1] == 1)]
        if needs_spacing and axes and not image_axes and max(leading[1:], default=1) > 1:
            raise InputError(
                f"masks of shape {truth.shape} have more than a batch before each case: give "
                "class_axis for one-hot masks, or labels and regions for channels that overlap"
            )
        if (is_volume or is_slice) and not image_axes:
            images.append((pred.squeeze(), truth.squeeze()))
        elif needs_spacing and long_axes > 2 and not axes:
            raise InputError(
                f"masks of shape {truth.shape} could be volumes or a batch of images: give spacing "
                "with a number for each axis of one case, or the meter image_axes=3 or image_axes=2"
            )
        else:
            images += zip(split(pred, axes or 2), split(truth, axes or 2), strict=True)
    if sizes is None or sizes.ndim < 2:
        return [(*image, sizes) for image in images]
    if len(sizes) != len(images):
        raise InputError(f"spacing has {len(sizes)} rows, but there are {len(images)} cases")
    return [(*image, own) for image, own in zip(images, sizes, strict=True)]
