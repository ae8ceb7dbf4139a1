"""The default consensus of a crowd whose people are known: group, learn, fuse and vote."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import median_high
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from regionkit.reference.consensus import iou, linked_sets
from regionkit.reference.voting import PRIOR, Annotation, Group, confidences, elect, label_chances

Floats: TypeAlias = NDArray[np.float64]


def aggregate_crowd(
    annotations: Sequence[Annotation], seen: Iterable[tuple[int, int]] = ()
) -> list[dict[str, Any]]:
    """Describe each group, kept or not.

    Parameters
    ----------
    annotations
        Every box, with its image, person and label.
    seen
        (image, person) pairs.

    Returns
    -------
    list
        A dictionary for each group.

    Examples
    --------
    >>> from regionkit.reference.crowd import Annotation, aggregate_crowd
    >>> [group] = aggregate_crowd([Annotation(0, 0, 9, 9, 0, person) for person in (0, 1)])
    >>> group["support"], group["kept"]
    (1.0, True)
    """
    drawn: dict[int, list[Annotation]] = defaultdict(list)
    viewers: dict[int, set[int]] = defaultdict(set)
    for annotation in sorted(annotations):
        drawn[annotation.image].append(annotation)
    for image, person in (
        *seen,
        *((annotation.image, annotation.person) for annotation in annotations),
    ):
        viewers[image].add(person)
    groups = [g for boxes in drawn.values() for linked in linked_sets(boxes) for g in link(linked)]
    people = 1 + max(map(max, viewers.values()))
    bias, variance = fit_annotators([group for group in groups if len(group) > 1], people)
    described = []
    votes = zip(label_chances(groups, people), confidences(groups, viewers, people), strict=True)
    for group, (chances, confidence) in zip(groups, votes, strict=True):
        support = len(group) / len(viewers[group[0].image])
        described.append(
            {
                "annotations": group,
                "box": fuse(group, bias, variance, drawn[group[0].image]),
                "label": elect(group, chances, len(viewers[group[0].image])),
                "label_chances": chances,
                "support": support,
                "confidence": confidence,
                "kept": (support >= 1 / 2 and len(group) > 1) or confidence >= 1 / 3,
            }
        )
    return described


def link(linked: Sequence[Annotation]) -> list[Group]:
    """Join pairs' groups, best first, while no person is in both and their mean boxes overlap."""
    repeats = {j for (_, a), (j, b) in combinations(enumerate(linked), 2) if _is_repeat(a, b)}
    annotations = [annotation for j, annotation in enumerate(linked) if j not in repeats]
    pairs = [
        (a, b) for a, b in combinations(annotations, 2) if a.person != b.person and iou(a, b) > 0.3
    ]
    if len(pairs) == len(annotations) * (len(annotations) - 1) / 2:
        return [annotations]
    group_of = {annotation: [annotation] for annotation in annotations}
    for a, b in sorted(pairs, key=lambda p: (p[0].label != p[1].label, -iou(*p))):
        both = group_of[a] + group_of[b]
        if len({annotation.person for annotation in both}) == len(both):  # noqa: SIM102
            if iou(_mean(group_of[a]).tolist(), _mean(group_of[b]).tolist()) > 0.3:
                group_of |= dict.fromkeys(both, both)
    return [group for annotation, group in group_of.items() if annotation == group[0]]


def fit_annotators(groups: Sequence[Group], people: int) -> tuple[Floats, Floats]:
    """Fit edge = truth + bias + Student-t noise; return each person's four biases and variances."""
    bias, variance = np.zeros((people, 4)), np.full((people, 4), 0.05**2)
    if not groups:
        return bias, variance
    edges = np.vstack([_offsets(group) for group in groups])
    who = np.array([annotation.person for group in groups for annotation in group])
    which = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    truth, boxes = np.zeros((len(groups), 4)), np.bincount(who, minlength=people)[:, None]

    def sums(values: Floats, keys: NDArray[np.intp], count: int) -> Floats:
        return np.column_stack([np.bincount(keys, column, count) for column in values.T])

    for _ in range(8):
        robust_weight = 4 / (3 + (edges - bias[who] - truth[which]) ** 2 / variance[who])
        weight = robust_weight / variance[who]
        pull = weight / sums(weight, which, len(groups))[which]
        truth = sums(pull * (edges - bias[who]), which, len(groups))
        shift = edges - truth[which]
        # A box's pull on the consensus hides that share of its squared error.
        squares = sums(
            robust_weight * (shift - bias[who]) ** 2 / (1 - pull).clip(0.05), who, people
        )
        usual = (squares.sum(axis=0) / len(who)).clip(1e-6)
        looseness = ((squares / usual).mean(axis=1, keepdims=True) + PRIOR) / (boxes + PRIOR)
        variance = ((squares + 20 * looseness * usual) / (boxes + 20)).clip(1e-6)
        bias = sums(robust_weight * shift, who, people) / (sums(robust_weight, who, people) + PRIOR)
        zero = common_bias(bias, variance, boxes[:, 0])
        bias, truth = bias - zero * (boxes > 0), truth + zero
    return bias, variance


def common_bias(bias: Floats, variance: Floats, boxes: NDArray[np.intp]) -> Floats:
    """Average the biases, by 1 / squared error squared; more evenly among a few people."""
    squares = (bias**2).mean(axis=1)
    shared_error = median_high(squares[boxes > 0]) * (12 / np.count_nonzero(boxes)) ** 2
    weights = boxes / (boxes + PRIOR) / (variance.mean(axis=1) + squares + shared_error) ** 2
    return np.asarray(weights @ bias / weights.sum())


def fuse(
    group: Group, bias: Floats, variance: Floats, on_image: Sequence[Annotation]
) -> list[float]:
    """Take each unbiased edge's weighted median, within the reach of what was drawn."""
    who = [annotation.person for annotation in group]
    medians = []
    for values, weights in zip((_offsets(group) - bias[who]).T, 1 / variance[who].T, strict=True):
        order = values.argsort()
        middles = weights[order].cumsum() - weights[order] / 2
        medians.append(np.interp(weights.sum() / 2, middles, values[order]))
    mean, drawn = _mean(group), np.array(on_image)
    box = mean + np.array(medians) * np.tile(mean[2:] - mean[:2], 2)
    return [*np.maximum(box[:2], drawn[:, :2].min(0)), *np.minimum(box[2:], drawn[:, 2:4].max(0))]


def _is_repeat(a: Annotation, b: Annotation) -> bool:
    return (a.person, a.label) == (b.person, b.label) and iou(a, b) > 0.8


def _mean(group: Group) -> Floats:
    return np.asarray(np.mean(group, axis=0)[:4])


def _offsets(group: Group) -> Floats:
    """Measure each edge from the mean box's, as a share of its width or height."""
    mean = _mean(group)
    return np.asarray((np.array(group)[:, :4] - mean) / np.tile(mean[2:] - mean[:2], 2))
