"""E-measure and its family, pixel by pixel, as their papers and published tables define them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Map: TypeAlias = NDArray[Any]
EPS = 2.0**-52


def e_measure(pred: Map, truth: Map) -> float:
    """Enhanced-alignment measure of a binary map (Fan et al., IJCAI 2018).

    Parameters
    ----------
    pred, truth
        (H, W) bools.

    Returns
    -------
    float
        From 0 to just above 1.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import e_measure
    >>> round(e_measure(np.tri(4, dtype=bool), np.eye(4, dtype=bool)), 3)
    0.502
    """
    pred, truth = pred.astype(float), truth.astype(float)
    if not truth.any():
        enhanced = 1 - pred
    elif truth.all():
        enhanced = pred
    else:
        a, b = pred - pred.mean(), truth - truth.mean()
        enhanced = (1 + 2 * a * b / (a * a + b * b + EPS)) ** 2 / 4
    return float(enhanced.sum() / max(truth.size - 1, 1))


def f_measure(pred: Map, truth: Map, beta_squared: float = 0.3) -> float:
    """Weighted harmonic mean of a binary map's precision and recall.

    Parameters
    ----------
    pred, truth
        (H, W) bools.
    beta_squared
        The square of the weight of recall against precision.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import f_measure
    >>> round(f_measure(np.tri(4, dtype=bool), np.eye(4, dtype=bool)), 3)
    0.464
    """
    hits = np.sum(pred & truth)
    if hits == 0:
        return 0.0
    precision, recall = hits / pred.sum(), hits / truth.sum()
    return float((1 + beta_squared) * precision * recall / (beta_squared * precision + recall))


def s_measure(pred: Map, truth: Map) -> float:
    """Structure measure (Fan et al., ICCV 2017): half object, half region similarity.

    Parameters
    ----------
    pred
        (H, W) floats from 0 to 1.
    truth
        (H, W) bools.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import s_measure
    >>> round(s_measure(np.tri(4) / 2, np.eye(4, dtype=bool)), 3)
    0.74
    """
    if not truth.any():
        return float(1 - pred.mean())
    if truth.all():
        return float(pred.mean())

    objects = 0.0
    for side in pred[truth], 1 - pred[~truth]:
        deviation = side.std(ddof=1) if side.size > 1 else 0
        objects += side.size * 2 * side.mean() / (side.mean() ** 2 + 1 + deviation + EPS)

    y, x = (round(float(axis.mean())) + 1 for axis in np.nonzero(truth))
    quadrants = np.s_[:y, :x], np.s_[:y, x:], np.s_[y:, :x], np.s_[y:, x:]
    regions = sum(truth[q].size * _ssim(pred[q], truth[q]) for q in quadrants if truth[q].size)
    return max(float(objects + regions) / (2 * truth.size), 0.0)


def weighted_f(pred: Map, truth: Map) -> float:
    """Weighted F (Margolin et al., CVPR 2014).

    Parameters
    ----------
    pred
        (H, W) floats from 0 to 1.
    truth
        (H, W) bools.

    Returns
    -------
    float
        From 0 to 1, and 0 for an empty truth.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import weighted_f
    >>> round(weighted_f(np.tri(4) / 2, np.eye(4, dtype=bool)), 3)
    0.612
    """
    if not truth.any():
        return 0.0
    error = np.abs(pred - truth)
    distance, nearest = _nearest_foreground(truth)

    offsets = np.arange(-3, 4)
    gaussian = np.exp(-(offsets[:, None] ** 2 + offsets**2) / (2 * 5**2))
    windows = sliding_window_view(np.pad(error[nearest], 3), gaussian.shape)
    blurred = np.einsum("yxij,ij->yx", windows, gaussian / gaussian.sum())

    true_positive = np.sum(1 - np.minimum(error, blurred)[truth])
    false_positive = np.sum((error * (2 - 0.5 ** (distance / 5)))[~truth])
    precision = true_positive / (true_positive + false_positive + EPS)
    recall = true_positive / truth.sum()
    return float(2 * precision * recall / (precision + recall + EPS))


def mse(pred: Map, truth: Map) -> float:
    """Mean squared error.

    Parameters
    ----------
    pred
        (H, W) floats from 0 to 1.
    truth
        (H, W) bools.

    Returns
    -------
    float
        From 0 to 1; lower is better.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import mse
    >>> mse(np.full((4, 4), 0.5), np.eye(4, dtype=bool))
    0.25
    """
    return float(np.mean((pred - truth) ** 2))


def mean_boundary_accuracy(pred: Map, truth: Map) -> float:
    """Accuracy of a binary map near the truth's boundary (Cheng et al., CVPR 2020).

    Parameters
    ----------
    pred, truth
        (H, W) bools.

    Returns
    -------
    float
        From 0 to 1, or NaN if the truth has no boundary.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import mean_boundary_accuracy
    >>> round(mean_boundary_accuracy(np.tri(4, dtype=bool), np.eye(4, dtype=bool)), 3)
    0.7
    """
    if truth.all() or not truth.any():
        return float("nan")
    accuracies = []
    for step in range(5):
        radius = 1 + int((sum(truth.shape) / 300 - 1) / 5 * step)
        near = _dilate(truth, radius) & _dilate(~truth, radius)
        accuracies.append(np.mean((pred == truth)[near]))
    return float(np.mean(accuracies))


def stretched(pred: Map) -> Map:
    """Make a map run from 0 to 1, unless it is constant.

    Parameters
    ----------
    pred
        (H, W) floats from 0 to 1.

    Returns
    -------
    ndarray
        Of the same shape.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import stretched
    >>> stretched(np.array([[0.25, 0.5, 0.75]]))
    array([[0. , 0.5, 1. ]])
    """
    return (pred - pred.min()) / np.ptp(pred) if np.ptp(pred) else pred


def usual_scores(pred: Map, truth: Map) -> dict[str, float]:
    """The nine scores of one image that papers report.

    Parameters
    ----------
    pred
        (H, W) floats from 0 to 1.
    truth
        (H, W) bools.

    Returns
    -------
    dict
        By the names that `ForegroundResult` gives them.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference.foreground import usual_scores
    >>> usual_scores(np.tri(4) / 2, np.eye(4, dtype=bool))["mae"]
    0.375
    """
    pred = stretched(pred)
    scores = {
        "s_measure": s_measure(pred, truth),
        "weighted_f": weighted_f(pred, truth),
        "mae": float(np.abs(pred - truth).mean()),
    }
    levels = np.trunc(pred * 255)
    adaptive = (pred >= min(2 * pred.mean(), 1)) & (pred > 0)
    for name, measure in ("e", e_measure), ("f", f_measure):
        curve = [measure(levels >= threshold, truth) for threshold in range(256)]
        scores[f"{name}_adaptive"] = measure(adaptive, truth)
        scores[f"{name}_mean"] = sum(curve) / 256
        scores[f"{name}_max"] = max(curve)
    return scores


def _ssim(pred: Map, truth: Map) -> float:
    if pred.min() == pred.max() and truth.min() == truth.max():
        return 1.0
    x, y = pred.mean(), truth.mean()
    covariance = np.cov(pred.ravel(), truth.ravel())
    return float(4 * x * y * covariance[0, 1] / ((x * x + y * y) * covariance.trace() + EPS))


def _nearest_foreground(truth: Map) -> tuple[Map, tuple[Map, Map]]:
    """Each pixel's distance to the foreground, and where that is: ties go left, then up."""
    ys, xs = np.indices(truth.shape)
    best = np.full(truth.shape, np.inf)
    nearest_y, nearest_x = ys.copy(), xs.copy()
    for x in np.flatnonzero(truth.any(axis=0)):
        rows = np.flatnonzero(truth[:, x])
        in_column = rows[np.abs(ys[:, :1] - rows).argmin(axis=1), None]
        squared = (ys - in_column) ** 2 + (xs - x) ** 2
        closer = squared < best
        best[closer], nearest_x[closer] = squared[closer], x
        nearest_y = np.where(closer, in_column, nearest_y)
    return np.sqrt(best), (nearest_y, nearest_x)


def _dilate(mask: Map, radius: int) -> Map:
    """Dilate by a disc as OpenCV draws it, with each row's half-width rounded."""
    offsets = np.arange(-radius, radius + 1)
    disc = np.abs(offsets) <= np.rint(np.sqrt(radius**2 - offsets**2))[:, None]
    windows = sliding_window_view(np.pad(mask, radius), disc.shape)
    return np.asarray(windows[..., disc].any(axis=-1))
