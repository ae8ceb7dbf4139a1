"""Labels in the grouping, the vote, the ranking and the disputes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regionkit as rk

A = [10, 10, 110, 110]
either_grouping = pytest.mark.parametrize("grouping", ["overlap", "corners"])


def label(reliabilities, classes=4, images=600):
    """Everyone boxes one object on each image; those who do not know its label guess."""
    rng = np.random.default_rng(0)
    truth, shape = rng.integers(0, classes, images), (images, len(reliabilities))
    knows = rng.random(shape) < reliabilities
    labels = np.where(knows, truth[:, None], rng.integers(0, classes, shape))
    # The guessers draw the tightest boxes.
    boxes = A + rng.normal(size=(*shape, 4)) * np.c_[1 + 2 * np.array(reliabilities)]
    return truth, labels, (boxes.reshape(-1, 4), *np.indices(shape).reshape(2, -1), labels.ravel())


@pytest.mark.parametrize("classes", [2, 4, 30])
def test_label_accuracy_is_learnt_and_ranks_people(classes):
    truth, labels, columns = label([1, 0.8, 0.6, 0.3, 0], classes)
    people = rk.aggregate_boxes(*columns).annotators
    assert people.annotator.tolist() == [0, 1, 2, 3, 4]
    assert_allclose(people.label_accuracy, (labels == truth[:, None]).mean(axis=0), atol=0.06)


def test_reliable_people_outvote_guessers():
    truth, labels, columns = label([0.95, 0.95, 0, 0, 0, 0])
    plurality = np.array([np.bincount(row).argmax() for row in labels])
    assert (plurality == truth).mean() < 0.85
    assert (rk.aggregate_boxes(*columns).labels == truth).mean() > 0.91


def test_most_viewers_are_never_outvoted():
    _, labels, columns = label([1, 1, 0, 0, 0])
    labels[0] = 0, 0, 1, 1, 1
    assert rk.aggregate_boxes(*columns[:3], labels.ravel()).labels[0] == 1


def test_a_tie_goes_to_the_more_reliable_and_is_no_dispute_with_a_guesser():
    _, _, (boxes, images, people, labels) = label([1, 1, 0])
    result = rk.aggregate_boxes(
        [*boxes, *[A] * 4], [*images, -1, -1, -2, -2], [*people, 0, 2, 0, 1], [*labels, 3, 0, 3, 0]
    )
    assert result.labels[result.images == -1].tolist() == [3]
    disputes = dict(zip(result.review.image, result.review.dispute, strict=True))
    assert (disputes[-2], disputes[-1]) == (1, pytest.approx(0, abs=0.15))


def test_thousands_of_votes_on_one_label():
    labels = np.arange(3000) % 5 > 1
    result = rk.aggregate_boxes([A] * 3000, None, np.arange(3000), labels)
    assert (result.labels.tolist(), result.label_share.tolist()) == ([True], [0.6])
    accuracy = result.annotators.label_accuracy[np.argsort(result.annotators.annotator)]
    assert_allclose(accuracy, labels, atol=1e-6)


def test_labels_that_never_conflict_change_no_score():
    _, _, (*columns, labels) = label([1, 1, 1])
    assert (
        rk.aggregate_boxes(*columns, labels).annotators == rk.aggregate_boxes(*columns).annotators
    )


@either_grouping
@given(st.integers(0, 2**32), st.integers(2, 6))
def test_every_finding_that_most_viewers_gave_is_kept(grouping, seed, people):
    rng = np.random.default_rng(seed)
    who, labels = np.nonzero(np.c_[np.ones(people), rng.random((people, 3)) < 0.6])
    boxes = A + rng.uniform(-6, 6, (len(who), 4))
    result = rk.aggregate_boxes(boxes, None, who, labels, grouping=grouping)
    assert set(np.flatnonzero(np.bincount(labels) > people / 2)) <= set(result.labels)
    assert result.repeats == 0


@pytest.mark.parametrize("people", [None, [1, 2, 3, 4]])
def test_per_class_merges_no_two_labels(people):
    columns = [A] * 4, None, people, ["cat", "dog", "cat", "dog"]
    assert rk.aggregate_boxes(*columns).votes.tolist() == [4]
    result = rk.aggregate_boxes(*columns, per_class=True)
    assert (sorted(result.labels), result.votes.tolist()) == (["cat", "dog"], [2, 2])
