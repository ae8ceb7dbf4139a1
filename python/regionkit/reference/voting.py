"""The crowd's votes on groups of boxes: which label each has, and how sure it is an object."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import prod
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np

from regionkit.reference.consensus import iou

PRIOR = 5  # everyone starts with this many imagined boxes, like the crowd's


class Annotation(NamedTuple):
    """A box with an area and its corners in order. Ids are numbers from 0."""

    x1: float
    y1: float
    x2: float
    y2: float
    image: int
    person: int
    label: int = 0


Group: TypeAlias = list[Annotation]
Viewers: TypeAlias = dict[int, set[int]]


def label_chances(groups: Sequence[Group], people: int) -> list[dict[int, float]]:
    """Fit how often each person knows a label and does not guess; return each label's chance."""
    counts = Counter(annotation.label for group in groups for annotation in group)
    usual = {label: count / counts.total() for label, count in counts.items()}
    knows = np.full(people, 0.8)

    def likelihood(annotation: Annotation, truth: int) -> float:
        guess = (1 - knows[annotation.person]) * usual[annotation.label]
        return float(knows[annotation.person] * (annotation.label == truth) + guess)

    def chances(group: Group) -> dict[int, float]:
        joint = {
            t: usual[t] * prod(likelihood(annotation, t) for annotation in group) for t in usual
        }
        return {truth: chance / sum(joint.values()) for truth, chance in joint.items()}

    for _ in range(
        8 if any(len({annotation.label for annotation in g}) > 1 for g in groups) else 0
    ):
        known, given = np.zeros((2, people))
        for group, chance in ((g, chances(g)) for g in groups if len(g) > 1):
            for annotation in group:
                not_guessed = knows[annotation.person] / likelihood(annotation, annotation.label)
                known[annotation.person] += chance[annotation.label] * not_guessed
                given[annotation.person] += 1
        crowd = (known.sum() + PRIOR * 0.8) / (given.sum() + PRIOR)
        knows = (known + PRIOR * crowd) / (given + PRIOR)
    return [chances(group) for group in groups]


def elect(group: Group, chances: dict[int, float], viewers: int) -> int:
    """Return the label of most viewers, or else the likeliest that someone gave."""
    votes = Counter(annotation.label for annotation in group)
    return max(votes, key=lambda label: (votes[label] > viewers / 2, chances[label]))


def confidences(groups: Sequence[Group], viewers: Viewers, people: int) -> list[float]:
    """Weigh those who drew each group against those who did not, by their records."""
    outcomes: Counter[tuple[int, bool, bool]] = Counter()
    lone: dict[int, tuple[int, int]] = {}  # where one of two viewers drew: who did, and who not
    for at, group in enumerate(groups):
        saw, drew = viewers[group[0].image], {annotation.person for annotation in group}
        if (len(saw), len(drew)) == (2, 1):
            lone[at] = min(drew), min(saw - drew)
        elif len(saw) > 1:
            outcomes.update((person, person in drew, len(drew) / len(saw) >= 0.4) for person in saw)
    matched, extra, missed = (
        np.array([outcomes[person, drew, is_object] for person in range(people)])
        for drew, is_object in ((True, True), (True, False), (False, True))
    )
    confirmed, found = (
        (matched + PRIOR * (matched.sum() + 1) / (tries.sum() + 2)) / (tries + PRIOR)
        for tries in (matched + extra, matched + missed)
    )
    agreements = [fmean(iou(*p) for p in combinations(g, 2)) if g[1:] else None for g in groups]
    usual = fmean([value for value in agreements if value is not None] or [1])
    shares = []
    for group, agreement in zip(groups, agreements, strict=True):
        drew = {annotation.person for annotation in group}
        yes = confirmed[[*drew]].sum() * (0.5 if agreement is None else (agreement / usual) ** 2)
        shares.append(yes / (yes + found[[*viewers[group[0].image] - drew]].sum()))

    authors, others = np.array([*lone.values()], int).reshape(-1, 2).T
    precision, recall = np.full(people, 0.9), np.full(people, 0.75)
    for _ in range(13):
        overlooked = precision[authors] * (1 - recall[others].clip(max=0.9))
        is_real = overlooked / (overlooked + 1 - precision[authors])
        drawn = matched + extra + np.bincount(authors, minlength=people)
        precision = (matched + np.bincount(authors, is_real, people) + PRIOR * 0.9) / (
            drawn + PRIOR
        )
        there = matched + missed + np.bincount(others, is_real, people)
        recall = (matched + PRIOR * 0.75) / (there + PRIOR)
    weighed = dict(zip(lone, is_real.tolist(), strict=True))
    return [weighed.get(at, share) for at, share in enumerate(shares)]
