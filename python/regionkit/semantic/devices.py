"""torch tensors on a GPU are reduced where they are, so that only narrow labels travel."""

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.errors import InputError

# Upsampled scores are made a part at a time, in about this much of the device's memory.
UPSAMPLED_BYTES = 2**29


def is_on_device(value: ArrayLike) -> bool:
    """Tell whether `value` is a torch tensor outside the host's memory."""
    return getattr(value, "is_cpu", True) is False


def narrowed(labels: ArrayLike) -> ArrayLike:
    """Return labels of four or eight bytes in one or two, if that changes no value."""
    if labels.element_size() > 2 and labels.dtype.is_signed:
        for narrow in labels.byte, labels.short:
            if bool(((fewer_bytes := narrow()) == labels).all()):
                return fewer_bytes
    return labels


def best_class(scores: ArrayLike, axis: int) -> Array:
    """Return the position of the highest score along `axis`."""
    top, best = scores.detach().max(axis)
    return _fetch(top, best, scores.shape[axis])


def upsampled_best_class(scores: ArrayLike, size: tuple[int, ...], align_corners: bool) -> Array:
    """Return the best class of (N, C, h, w) scores after a bilinear resize."""
    import torch

    planes, classes = max(1, UPSAMPLED_BYTES // (4 * size[0] * size[1])), scores.shape[1]
    batches = []
    for images in scores.detach().split(max(1, planes // classes)):
        for first in range(0, classes, planes):
            part = images[:, first : first + planes].float()
            part_top, part_best = torch.nn.functional.interpolate(
                part, size, mode="bilinear", align_corners=align_corners
            ).max(1)
            if first == 0:
                top, best = part_top, part_best
            else:
                best, top = best.where(top >= part_top, part_best + first), top.maximum(part_top)
        batches.append((top, best))
    top, best = map(torch.cat, zip(*batches, strict=True))
    return _fetch(top, best, classes)


def _fetch(top: ArrayLike, best: ArrayLike, classes: int) -> Array:
    if top.isnan().any():
        raise InputError("pred holds NaN")
    return as_array(best.byte() if classes <= 256 else best.short(), "pred")
