"""What a labelling lead acts on: people's scores on gold, and the images that need a viewer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regionkit as rk

A, B, C = [0, 0, 10, 10], [50, 50, 60, 60], [90, 0, 99, 9]


def test_gold_scores_each_person():
    loose = [0, 0, 10, 14]  # IoU 0.71 with A, which passes five of the ten thresholds
    drawn = [
        (A, "x", "ann", "cat"),
        (A, "x", "ann", "cat"),
        (B, "x", "ann", "cat"),
        (loose, "x", "bob", "cat"),
        (C, "empty", "bob", "cat"),
        (A, "other", "dee", "cat"),
    ]
    gold = {"gold": [B, A, [0] * 4, A], "gold_images": ["x", "x", "empty", "unseen"]}
    labels = ["dog", "cat", None, "cat"]
    result = rk.aggregate_boxes(
        *zip(*drawn, strict=True), [("x", "cy")], **gold, gold_labels=labels
    )
    people = result.annotators
    table = np.array([c for n, c in people.to_columns().items() if n.startswith("gold_")]).T
    expected = [
        [1, 1, 1, 1, 0.5],
        [2, 0.25, 0.5, 0.5, 1],
        [1, 0, np.nan, 0, np.nan],
        [0, *[np.nan] * 4],
    ]
    assert_allclose(table[np.argsort(people.annotator)], expected)
    assert [row[1] for row in people.tables()[1].rows] == ["ann", "bob", "cy"]


def test_labels_of_overlapping_objects_match_their_own_gold():
    drawn, gold = [[10, 10, 110, 112], [10, 10, 110, 100]], [[10, 10, 110, 105], [10, 10, 110, 107]]
    labels = ["person", "bike", "person", "car"]
    result = rk.aggregate_boxes(
        drawn * 2, None, list("aabb"), labels, gold=gold, gold_labels=labels[:2]
    )
    people = result.annotators
    assert people.gold_label_accuracy[np.argsort(people.annotator)].tolist() == [1, 0.5]


def test_gold_that_hardly_matches_moves_no_box():
    boxes = np.array([[x, x, x + 40, x + 40] for x in range(20, 1000, 100)])
    result = rk.aggregate_boxes(boxes, gold=boxes * 1.25)
    assert result.boxes.tolist() == boxes.tolist()
    assert "no edge was moved" in str(result.gold)


def test_gold_with_other_words_for_the_labels_does_not_judge_them():
    result = rk.aggregate_boxes([A], None, ["p"], ["cat"], gold=[A], gold_labels=["Katze"])
    assert result.annotators.to_dict()["gold_label_accuracy"] == [None]
    assert "gold_f1" not in rk.aggregate_boxes([A], None, ["p"]).annotators.to_columns()


@pytest.mark.parametrize(
    ("viewers", "labels", "needs_viewer"),
    [
        (1, "a", True),
        (2, "a", True),
        (2, "ab", True),
        (2, "aa", False),
        (5, "aaaab", False),
        (9, "a", False),
    ],
)
def test_which_images_need_another_viewer(viewers, labels, needs_viewer):
    count, seen = len(labels), [(0, person) for person in range(viewers)]
    result = rk.aggregate_boxes([A] * count, [0] * count, range(count), list(labels), seen)
    assert result.review.needs_viewer.tolist() == [needs_viewer]
    assert ("Another viewer is needed for 0" in str(result)) == needs_viewer


def test_a_long_ranking_shows_its_two_ends():
    people = rk.aggregate_boxes([A] * 12, annotators=range(12)).annotators
    assert [row[0] for row in people.tables()[0].rows] == [1, 2, 3, 4, 5, 8, 9, 10, 11, 12]
    assert len(people.tables(None)[0].rows) == 12


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("step", [1, 3, 10**8])
def test_whole_numbers_are_ids_however_far_apart(dtype, step):
    images = np.array([1, -2, 1, 0], dtype) * step
    result = rk.aggregate_boxes([A] * 4, images)
    assert (result.images.dtype, result.images.tolist()) == (dtype, [-2 * step, 0, step])
    assert result.group.tolist() == [2, 0, 2, 1]
