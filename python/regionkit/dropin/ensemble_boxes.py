"""The `ensemble_boxes` package: merging several detectors' boxes on one image."""

import math

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.checks import one_of, real_number
from regionkit._core import consensus as core

__all__ = ["nms", "nms_method", "non_maximum_weighted", "soft_nms", "weighted_boxes_fusion"]

# In the order of the core's `Confidence`, whose last is "avg" with `allows_overflow`.
_CONF_TYPES = ("avg", "max", "box_and_model_avg", "absent_model_aware_avg")


def weighted_boxes_fusion(
    boxes_list: ArrayLike,
    scores_list: ArrayLike,
    labels_list: ArrayLike,
    weights: ArrayLike = None,
    iou_thr: float = 0.55,
    skip_box_thr: float = 0.0,
    conf_type: str = "avg",
    allows_overflow: bool = False,
) -> tuple[Array, Array, Array]:
    """Average overlapping boxes of one label, weighted by their scores.

    Parameters
    ----------
    boxes_list, scores_list, labels_list
        For each model: its (N, 4) corners, from 0 to 1 or in pixels; its scores; its labels.
    weights
        A weight for each model; by default 1.
    iou_thr
        A box joins a fused box if their IoU is above this.
    skip_box_thr
        Boxes that score less are left out.
    conf_type
        How to score a fused box: "avg", "max", "box_and_model_avg" or "absent_model_aware_avg".
    allows_overflow
        With "avg", let more boxes than models raise the score, even above 1.

    Returns
    -------
    boxes, scores, labels : ndarray
        Best first.

    Examples
    --------
    >>> from regionkit.dropin.ensemble_boxes import weighted_boxes_fusion
    >>> boxes = [[[0, 0, 0.5, 0.5]], [[0, 0, 0.5, 0.7]]]
    >>> boxes, scores, labels = weighted_boxes_fusion(boxes, [[0.75], [0.25]], [[1], [1]])
    >>> boxes.round(2).tolist(), scores.tolist()
    ([[0.0, 0.0, 0.5, 0.55]], [0.5])
    """
    confidence = _CONF_TYPES.index(one_of(conf_type, "conf_type", _CONF_TYPES))
    if allows_overflow and conf_type == "avg":
        confidence = len(_CONF_TYPES)
    limits = real_number(iou_thr, "iou_thr"), real_number(skip_box_thr, "skip_box_thr", -math.inf)
    return core.weighted_boxes_fusion(
        boxes_list, scores_list, labels_list, weights, *limits, confidence
    )


def non_maximum_weighted(
    boxes_list: ArrayLike,
    scores_list: ArrayLike,
    labels_list: ArrayLike,
    weights: ArrayLike = None,
    iou_thr: float = 0.55,
    skip_box_thr: float = 0.0,
) -> tuple[Array, Array, Array]:
    """Average the boxes around each best one, weighted by their scores times their IoU with it.

    Parameters
    ----------
    boxes_list, scores_list, labels_list, weights, iou_thr, skip_box_thr
        As for `weighted_boxes_fusion`.

    Returns
    -------
    boxes, scores, labels : ndarray
        Best first, as float32.

    Examples
    --------
    >>> from regionkit.dropin.ensemble_boxes import non_maximum_weighted
    >>> boxes = [[[0, 0, 0.5, 0.5]], [[0, 0, 0.5, 0.7]]]
    >>> non_maximum_weighted(boxes, [[0.75], [0.25]], [[1], [1]])[1].tolist()
    [0.75]
    """
    limits = real_number(iou_thr, "iou_thr"), real_number(skip_box_thr, "skip_box_thr", -math.inf)
    return core.non_maximum_weighted(boxes_list, scores_list, labels_list, weights, *limits)


def nms_method(
    boxes: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    method: int = 3,
    iou_thr: float = 0.5,
    sigma: float = 0.5,
    thresh: float = 0.001,
    weights: ArrayLike = None,
) -> tuple[Array, Array, Array]:
    """Keep the best boxes of each label, and suppress those that overlap them.

    Parameters
    ----------
    boxes, scores, labels
        For each model: its (N, 4) corners, from 0 to 1 or in pixels; its scores; its labels.
    method
        1 is linear Soft-NMS, 2 is Gaussian Soft-NMS, and 3 is plain NMS.
    iou_thr
        For methods 1 and 3: a box is affected if its IoU with a better one is above this.
    sigma
        For method 2: scores are multiplied by exp(-IoU² / sigma).
    thresh
        For methods 1 and 2: a box is kept if its lowered score is above this.
    weights
        A weight for each model. Scores are multiplied by their model's share of the sum.

    Returns
    -------
    boxes, scores, labels : ndarray
        Sorted by label, and then in the order of their choice. The scores are not the lowered ones.

    Examples
    --------
    >>> from regionkit.dropin.ensemble_boxes import nms_method
    >>> boxes = [[[0, 0, 0.5, 0.5]], [[0, 0, 0.5, 0.7]]]
    >>> nms_method(boxes, [[0.75], [0.25]], [[1], [1]], method=1, thresh=0.1)[1].tolist()
    [0.75]
    """
    one_of(method, "method", (1, 2, 3))
    limits = real_number(iou_thr, "iou_thr"), real_number(sigma, "sigma")
    least = real_number(thresh, "thresh", -math.inf)
    kept = core.suppress(boxes, scores, labels, weights, int(method), *limits, least)
    return (
        _as_given(kept[0], boxes, "f"),
        _as_given(kept[1], scores, "f"),
        _as_given(kept[2], labels, "biuf"),
    )


def nms(
    boxes: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    iou_thr: float = 0.5,
    weights: ArrayLike = None,
) -> tuple[Array, Array, Array]:
    """Apply plain non-maximum suppression.

    Parameters
    ----------
    boxes, scores, labels, iou_thr, weights
        As for `nms_method`, which also describes the result.

    Examples
    --------
    >>> from regionkit.dropin.ensemble_boxes import nms
    >>> nms([[[0, 0, 0.5, 0.5]], [[0, 0, 0.5, 0.7]]], [[0.75], [0.25]], [[1], [1]])[1].tolist()
    [0.75]
    """
    return nms_method(boxes, scores, labels, 3, iou_thr, weights=weights)


def soft_nms(
    boxes: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    method: int = 2,
    iou_thr: float = 0.5,
    sigma: float = 0.5,
    thresh: float = 0.001,
    weights: ArrayLike = None,
) -> tuple[Array, Array, Array]:
    """Apply Soft-NMS, which lowers the scores of overlapping boxes until they fall below `thresh`.

    Parameters
    ----------
    boxes, scores, labels, method, iou_thr, sigma, thresh, weights
        As for `nms_method`, which also describes the result.

    Examples
    --------
    >>> from regionkit.dropin.ensemble_boxes import soft_nms
    >>> soft_nms([[[0, 0, 0.5, 0.5]], [[0, 0, 0.5, 0.7]]], [[0.75], [0.25]], [[1], [1]])[1].tolist()
    [0.75, 0.25]
    """
    return nms_method(boxes, scores, labels, method, iou_thr, sigma, thresh, weights)


def _as_given(values: Array, lists: ArrayLike, kinds: str) -> Array:
    """Give a result the type of the models' own values, if that is one of these `kinds`."""
    types = {as_array(own, "a model's list").dtype for own in lists if len(own)}
    dtype = types.pop() if len(types) == 1 else np.result_type(*types or [float])
    return values.astype(dtype, copy=False) if dtype.kind in kinds else values
