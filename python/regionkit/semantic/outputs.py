"""From what a model puts out to labels: the best class or a threshold, at the truth's size."""

from typing import NamedTuple

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.checks import real_number, whole_number
from regionkit._base.errors import InputError
from regionkit.semantic.class_axis import best_class, checked_axis, one_hot_labels
from regionkit.semantic.devices import is_on_device
from regionkit.semantic.inputs import as_labels
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.resizing import nearest_in_sides, upsampled_above, upsampled_best_class

OVERSHOOT = 0.5  # resizing pushes probabilities a little outside 0 to 1
FOR_LOGITS = "For logits, give a threshold of 0, which is a probability of 0.5, or apply a sigmoid"


class Output(NamedTuple):
    """The options that say what a prediction holds, if not labels of its truth's size."""

    class_axis: int | None = None
    resize: bool = False
    align_corners: bool = False
    threshold: float | None = None

    def labels(self, pred: ArrayLike, truth: ArrayLike, protocol: Protocol) -> tuple[Array, Array]:
        """Return both sides as labels. Either may be labels already."""
        truth = as_labels(truth, "truth")
        pred = pred if is_on_device(pred) else as_array(pred, "pred")
        if self.resize:
            truth = _without_last_channel(truth)
            pred = pred if self.class_axis is not None else _without_last_channel(pred)
        if self.threshold is not None:
            return self._thresholded(pred, truth, self.threshold, protocol)
        if self.class_axis is not None:
            pred, truth = self.without_class_axis(pred, truth, protocol)
        if self.resize and pred.shape[-2:] != truth.shape[-2:]:
            return nearest_in_sides(as_labels(pred, "pred"), truth.shape), truth
        return pred, truth

    def without_class_axis(
        self, pred: ArrayLike, truth: Array, protocol: Protocol
    ) -> tuple[Array, Array]:
        """Turn a prediction's scores and a one-hot truth into labels."""
        count, axis = protocol.num_classes, self.class_axis or 0
        true_channels = _length(truth, axis) if truth.ndim >= pred.ndim else None
        if true_channels == count:
            has_scores = pred.ndim == truth.ndim and _length(pred, axis) != 1
            truth = one_hot_labels(truth, axis, protocol.chosen_void)
            if not has_scores:
                return pred, truth
        elif true_channels == 1 and self.resize:
            truth = truth.squeeze(axis)
        axis = checked_axis(pred, axis, count)
        sides = [length for at, length in enumerate(pred.shape) if at != axis][-2:]
        if self.resize and sides != list(truth.shape[-2:]):
            return upsampled_best_class(pred, axis, truth.shape, self.align_corners), truth
        return best_class(pred, axis, count), truth

    def _thresholded(
        self, pred: ArrayLike, truth: Array, threshold: float, protocol: Protocol
    ) -> tuple[Array, Array]:
        limit = real_number(threshold, "threshold", 0, 1)
        check_two_classes(protocol)
        if self.class_axis is not None:
            if _length(pred, self.class_axis) != 1:
                raise InputError(
                    f"a threshold is for one channel, but pred of shape {tuple(pred.shape)} has "
                    "not one along class_axis"
                )
            if truth.ndim == pred.ndim and _length(truth, self.class_axis) == 1:
                truth = truth.squeeze(self.class_axis)
            pred = pred.squeeze(self.class_axis)
        if 0 not in pred.shape:
            check_scale(pred, pred.min().item(), pred.max().item(), limit)
        if self.resize and pred.shape[-2:] != truth.shape[-2:]:
            return upsampled_above(pred, limit, truth.shape, self.align_corners), truth
        return pred > limit, truth


def output_of(
    class_axis: int | None, resize: bool, align_corners: bool, threshold: float | None
) -> Output | None:
    """Gather the options, or return None for plain labels."""
    if align_corners and not resize:
        raise InputError("align_corners goes with resize")
    is_plain = class_axis is None and threshold is None and not resize
    return None if is_plain else Output(class_axis, resize, align_corners, threshold)


def check_two_classes(protocol: Protocol) -> None:
    """Refuse a threshold for more classes than it makes."""
    if protocol.num_classes != 2:
        raise InputError(f"a threshold makes two classes, but there are {protocol.num_classes}")


def check_scale(levels: ArrayLike, low: float, high: float, threshold: float) -> None:
    """Refuse logits with a threshold for probabilities, and the reverse."""
    if low != low:
        raise InputError("pred holds NaN")
    if threshold and not (low >= -OVERSHOOT and high <= 1 + OVERSHOOT):
        advice = FOR_LOGITS if low < 0 else f"For levels up to 255, divide by 255. {FOR_LOGITS}"
        raise InputError(
            f"pred runs from {low:g} to {high:g}, but the threshold {threshold:g} is for "
            f"probabilities. {advice}"
        )
    # An untrained model's logits may all lie between 0 and 1, but they do not fill that range.
    fills_unit_range = 0 <= low < 0.25 and 0.75 < high <= 1
    if not threshold and fills_unit_range and ((levels > 0) & (levels < 1)).any():
        raise InputError(
            "pred looks like probabilities, but a threshold of 0 is for logits: give 0.5, or 1e-9 "
            "for all that is above zero"
        )


def _without_last_channel(side: ArrayLike) -> ArrayLike:
    """Drop a last axis of length 1, which would otherwise be resized as if it were the width."""
    return side[..., 0] if side.ndim > 2 and side.shape[-1] == 1 else side


def _length(array: ArrayLike, axis: int) -> int | None:
    axis = whole_number(axis, "class_axis", -float("inf"))
    return array.shape[axis] if -array.ndim <= axis < array.ndim else None
