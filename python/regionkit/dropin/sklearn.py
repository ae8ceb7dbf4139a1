"""scikit-learn's `confusion_matrix` and `jaccard_score`. The truth comes first."""

import warnings
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError, InputTypeError
from regionkit.semantic.inputs import label_pair, whole_labels
from regionkit.semantic.pairs import count_pairs

__all__ = ["confusion_matrix", "jaccard_score"]

AVERAGES = ("binary", "micro", "macro", "weighted", "samples", None)


class _Counts(NamedTuple):
    """Weights by true and predicted label, each given as its position among the sorted `labels`."""

    labels: Array
    true: Array
    pred: Array
    weight: Array

    def positions(self, wanted: Array) -> Array:
        """Return where each wanted label is in `labels`, or one past the end."""
        if (wanted.dtype.kind == "U") != (self.labels.dtype.kind == "U"):
            raise InputError("labels must be of the same kind as y_true: text or numbers")
        at = self.labels[:-1].searchsorted(wanted)
        return np.where(self.labels[at] == wanted, at, len(self.labels))


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
    normalize: Literal["true", "pred", "all"] | None = None,
) -> Array:
    """Count the samples by true label (rows) and predicted label (columns).

    Parameters
    ----------
    y_true, y_pred
        A label for each sample: whole numbers, or text.
    labels
        The labels of the rows and columns. Default: all that occur, sorted.
    sample_weight
        A weight for each sample.
    normalize
        Divide by the sum of each row ("true"), of each column ("pred"), or of "all".

    Returns
    -------
    ndarray
        The square matrix.

    Examples
    --------
    >>> from regionkit.dropin.sklearn import confusion_matrix
    >>> confusion_matrix([0, 0, 1], [0, 1, 1]).tolist()
    [[1, 1], [0, 1]]
    """
    one_of(normalize, "normalize", ("true", "pred", "all", None))
    counts = _count(*_targets(y_true, y_pred), sample_weight)
    _, true, pred, weight = counts
    size = len(counts.labels)
    if labels is not None:
        at = counts.positions(_labels(labels, "labels"))
        place = np.full(size + 1, size := len(at))  # labels not asked for go in a spare row
        place[at] = np.arange(size)
        true, pred = place[true], place[pred]
        if true.min() == size:
            raise InputError("At least one label specified must be in y_true")
    cells = np.zeros((size + 1) ** 2, weight.dtype)
    np.add.at(cells, true * (size + 1) + pred, weight)
    matrix = cells.reshape(size + 1, size + 1)[:size, :size].copy()
    if size == 1:
        message = "A single label was found in 'y_true' and 'y_pred': give all of them as 'labels'"
        warnings.warn(message, UserWarning, stacklevel=2)
    if normalize is None:
        return matrix
    totals = matrix.sum({"true": 1, "pred": 0, "all": None}[normalize], keepdims=True)
    return np.asarray(matrix / np.where(totals, totals, 1))


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Any = 1,
    average: Literal["binary", "micro", "macro", "weighted", "samples"] | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: Literal["warn"] | float = "warn",
) -> float | Array:
    """Return intersection over union: of one label, of each label, or averaged.

    Parameters
    ----------
    y_true, y_pred
        A label for each sample, or (samples, labels) matrices of 0 and 1.
    labels
        The labels to score, unless `average` is "binary". Default: all that occur, sorted.
    pos_label
        The one label that "binary" scores.
    average
        "micro" sums the counts first. "macro" is the mean over labels, "weighted" weights that by
        their true samples, and "samples" is the mean over samples. None gives each label's score.
    sample_weight
        A weight for each sample.
    zero_division
        The score of an empty union: 0, 1, or "warn" for 0 with a warning.

    Returns
    -------
    float or ndarray
        An array if `average` is None.

    Examples
    --------
    >>> from regionkit.dropin.sklearn import jaccard_score
    >>> jaccard_score([0, 0, 1], [0, 1, 1], average="macro")
    0.5
    """
    one_of(average, "average", AVERAGES)
    one_of(zero_division, "zero_division", ("warn", 0, 1))
    if average != "binary" and pos_label not in (None, 1):
        message = f"pos_label={pos_label!r} is ignored, because average is not 'binary'"
        warnings.warn(message, UserWarning, stacklevel=2)
    true, pred = _targets(y_true, y_pred)
    if true.ndim == 2:
        both, union, weights = _indicator_areas(true, pred, labels, average, sample_weight)
    else:
        counts = _count(true, pred, sample_weight)
        both, union, weights = _label_areas(counts, labels, pos_label, average)

    if average == "micro":
        both, union = both.sum(keepdims=True), union.sum(keepdims=True)
    scores: Array = both / np.where(union, union, 1)
    if not union.all():
        scores[union == 0] = 0 if zero_division == "warn" else zero_division
        if zero_division == "warn":
            _warn_undefined()
    if average is None:
        return scores
    if average in ("weighted", "samples") and weights.any():
        return float((scores * weights).sum() / weights.sum())
    return float(scores.sum() / len(scores))


def _labels(value: ArrayLike, name: str) -> Array:
    if isinstance(value, list):
        with suppress(TypeError, ValueError):  # small integers, several times faster than NumPy
            value = np.frombuffer(bytes(value), np.uint8)
    array = value if hasattr(value, "detach") else np.asarray(value)
    kind = array.dtype.kind if isinstance(array, np.ndarray) else "tensor"
    if kind in "OT" or (kind == "U" and array is not value):
        items = np.asarray(value, object)
        if len({issubclass(each, str) for each in set(map(type, items.flat))}) > 1:
            # NumPy would turn a NaN into the label "nan".
            raise InputError(f"{name} mixes text with numbers or missing values")
        array = np.array(items.tolist())
    is_text = isinstance(array, np.ndarray) and array.dtype.kind == "U"
    labels: Array = array if is_text else whole_labels(array, name)
    if labels.ndim not in (1, 2) or labels.size == 0:
        raise InputError(
            f"{name} must be a list of at least one label, not of shape {labels.shape}"
        )
    return labels[:, 0] if labels.shape[1:] == (1,) else labels


def _targets(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    true, pred = _labels(y_true, "y_true"), _labels(y_pred, "y_pred")
    if true.shape != pred.shape:
        raise InputError(f"y_true has shape {true.shape} but y_pred has shape {pred.shape}")
    if (true.dtype.kind == "U") != (pred.dtype.kind == "U"):
        raise InputError("y_true and y_pred must both be text, or both be numbers")
    return true, pred


def _weights(sample_weight: ArrayLike, samples: int) -> Array:
    is_object = getattr(sample_weight, "dtype", None) == np.dtype(object)
    try:
        weight = as_array(sample_weight.tolist() if is_object else sample_weight, "sample_weight")
    except InputTypeError as error:
        raise InputError(error) from error  # as the peer raises a ValueError
    if weight.shape != (samples,) or not np.isfinite(weight).all() or not weight.any():
        raise InputError(f"sample_weight must be {samples} finite numbers, not all zero")
    return weight.astype(np.float64 if weight.dtype.kind == "f" else np.int64, copy=False)


def _count(true: Array, pred: Array, sample_weight: ArrayLike) -> _Counts:
    if true.ndim != 1:
        raise InputError(f"y_true and y_pred must have one axis, not shape {true.shape}: use ravel")
    if true.dtype.kind == "U":
        names, codes = np.unique([true, pred], return_inverse=True)
        return _count(codes[0], codes[1], sample_weight)._replace(labels=names)
    rows = count_pairs(*label_pair(pred, true))
    labels = np.unique(rows[:, :2])
    if sample_weight is None:
        pred, true, weight = rows.T
    else:
        weight = _weights(sample_weight, len(true))
    if labels[0] == 0 and labels[-1] == len(labels) - 1:
        return _Counts(labels, true.astype(np.intp), pred.astype(np.intp), weight)
    return _Counts(labels, labels.searchsorted(true), labels.searchsorted(pred), weight)


def _label_areas(
    counts: _Counts, labels: ArrayLike, pos_label: Any, average: str | None
) -> tuple[Array, Array, Array]:
    """Return the intersection, the union and the true weight of each label to be scored."""
    size = len(counts.labels)
    if average == "samples" or (average == "binary" and size > 2):
        raise InputError(f"average={average!r} does not suit a list of {size} different labels")
    at: Array | slice = slice(size)
    if average == "binary":
        if pos_label not in (present := counts.labels.tolist()) and size == 2:
            raise InputError(f"pos_label={pos_label!r} is not one of the labels, {present}")
        at = np.array([present.index(pos_label) if pos_label in present else size])
    elif labels is not None:
        at = counts.positions(_labels(labels, "labels"))
    both = np.bincount(counts.true, counts.weight * (counts.true == counts.pred), size + 1)[at]
    true = np.bincount(counts.true, counts.weight, size + 1)[at]
    return both, true + np.bincount(counts.pred, counts.weight, size + 1)[at] - both, true


def _indicator_areas(
    true: Array, pred: Array, labels: ArrayLike, average: str | None, sample_weight: ArrayLike
) -> tuple[Array, Array, Array]:
    """Return `_label_areas` for matrices of 0 and 1; by sample, for the "samples" average."""
    if true.dtype.kind == "U" or min(true.min(), pred.min()) < 0 or max(true.max(), pred.max()) > 1:
        raise InputError("y_true and y_pred with two axes must hold only 0 and 1: use ravel")
    if average == "binary":
        raise InputError("average='binary' does not suit several labels for each sample")
    if labels is not None:
        columns = _labels(labels, "labels")
        if columns.dtype.kind == "U" or not 0 <= columns.min() <= columns.max() < true.shape[1]:
            raise InputError(f"labels must be from 0 to {true.shape[1] - 1}")
        true, pred = true[:, columns], pred[:, columns]
    true, pred = true != 0, pred != 0
    weight = np.ones(len(true)) if sample_weight is None else _weights(sample_weight, len(true))
    if average == "samples":
        return (true & pred).sum(1), (true | pred).sum(1), weight
    both, union, weights = (
        np.einsum("i,ij->j", weight, x) for x in (true & pred, true | pred, true)
    )
    return both, union, weights


def _warn_undefined() -> None:
    """Warn in the peer's own category if it is installed, so that callers' filters still apply."""
    has_peer = find_spec("sklearn") is not None
    category = (
        import_module("sklearn.exceptions").UndefinedMetricWarning if has_peer else UserWarning
    )
    message = "Jaccard is ill-defined and being set to 0.0 where nothing is true or predicted"
    warnings.warn(f"{message}. Use `zero_division` to choose the value.", category, stacklevel=3)
