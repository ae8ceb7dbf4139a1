"""Agreement between people's boxes, in plain Python."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import combinations, permutations
from typing import TypeAlias

from regionkit.reference.consensus import iou
from regionkit.reference.voting import Annotation

MISSED = "missed"
Unit: TypeAlias = list[Hashable]  # what each viewer made of one object


def match(annotations: Sequence[Annotation], least: float) -> list[list[Annotation]]:
    """Group one image's boxes: best pairs first, like labels before unlike, one box a person."""
    groups = {annotation: [annotation] for annotation in annotations}
    pairs = [(a, b) for a, b in combinations(groups, 2) if iou(a, b) >= least]
    for a, b in sorted(pairs, key=lambda p: (p[0].label != p[1].label, -iou(*p))):
        joined = groups[a] + groups[b]
        if len({annotation.person for annotation in joined}) == len(joined):
            groups |= dict.fromkeys(joined, joined)
    return [group for annotation, group in groups.items() if group[0] == annotation]


def units(annotations: Sequence[Annotation], viewers: Collection[int], least: float) -> list[Unit]:
    """Return one image's units. An empty image is one unit, which everyone missed."""
    given = [{a.person: a.label for a in group} for group in match(annotations, least)]
    return [[labels.get(person, MISSED) for person in viewers] for labels in given or [{}]]


def alpha(all_units: Iterable[Unit]) -> float:
    """Return Krippendorff's nominal alpha, from the matrix of coincidences."""
    coincidences: dict[tuple[Hashable, Hashable], float] = {}
    counts: Counter[Hashable] = Counter()
    for unit in all_units:
        counts.update(unit)
        for pair in permutations(unit, 2):
            coincidences[pair] = coincidences.get(pair, 0) + 1 / (len(unit) - 1)
    observed = sum(weight for (a, b), weight in coincidences.items() if a != b)
    expected = sum(counts[a] * counts[b] for a, b in permutations(counts, 2)) / (counts.total() - 1)
    return 1 - observed / expected if expected else 1


def pair_f1(images: Iterable[Sequence[Annotation]], people: Collection[int], least: float) -> float:
    """Return the F1 of two people, given the boxes of the images that both saw."""
    drawn = ([a for a in annotations if a.person in people] for annotations in images)
    groups = [group for annotations in drawn for group in match(annotations, least)]
    alike = sum(len(group) == 2 and group[0].label == group[1].label for group in groups)
    return 2 * alike / sum(map(len, groups)) if groups else float("nan")
