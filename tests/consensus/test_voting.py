"""One vote a person, support and labels, and the faults that users report in other tools."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regionkit as rk
from regionkit.datasets.synthetic import make_crowd

A, B = [10, 10, 110, 110], [300, 300, 350, 380]
either_grouping = pytest.mark.parametrize("grouping", ["overlap", "corners"])


@either_grouping
def test_two_boxes_by_one_person_are_one_vote(grouping):
    boxes = [A, [20, 20, 125, 125], A]
    result = rk.aggregate_boxes(boxes, annotators=["p", "p", "q"], grouping=grouping, min_support=0)
    assert (result.votes.max(), result.support.max()) == (2, 1)


@either_grouping
@pytest.mark.parametrize("shift", [0, 1.5])
def test_a_repeated_submission_splits_no_group(grouping, shift):
    boxes, people, _ = make_crowd(np.array([A, B], float), people=4)
    once = rk.aggregate_boxes(boxes, annotators=people, grouping=grouping)
    twice = rk.aggregate_boxes(
        np.vstack([boxes, boxes + shift]), annotators=np.tile(people, 2), grouping=grouping
    )
    assert twice.boxes.tolist() == once.boxes.tolist()
    assert twice.support.tolist() == once.support.tolist()
    assert twice.group.tolist() == once.group.tolist() * 2
    assert twice.repeats == len(boxes)


# A tiny grid, so that people often draw the very same box and every kind of tie arises.
edge, number = st.integers(0, 2), st.integers(0, 3)
rows = st.lists(st.tuples(edge, edge, edge, edge, st.integers(0, 1), number, edge), max_size=30)


@either_grouping
@settings(max_examples=200)
@given(rows, st.randoms(use_true_random=True))
def test_row_order_and_names_change_nothing(grouping, rows, random):
    def summary(table, images, people):
        table = np.array(table, int).reshape(-1, 7)
        ids = np.take(images, table[:, 4]), np.take(people, table[:, 5]), table[:, 6]
        result = rk.aggregate_boxes(table[:, :4] + [0, 0, 3, 3], *ids, grouping=grouping)
        columns = result.to_columns() | {"image": [images.index(i) for i in result.images]}
        return sorted(map(repr, np.column_stack(list(columns.values())).tolist()))

    renamed = random.sample(["a", "b"], 2), random.sample(["p", "q", "r", "s"], 4)
    assert summary(random.sample(rows, len(rows)), *renamed) == summary(rows, [0, 1], [0, 1, 2, 3])


@either_grouping
@pytest.mark.parametrize("scale", [2.0**-12, 2.0**12])
def test_any_unit_of_length_works(grouping, scale):
    boxes, people, _ = make_crowd(np.array([A, B], float))
    pixels = rk.aggregate_boxes(boxes, annotators=people, grouping=grouping)
    scaled = rk.aggregate_boxes(boxes * scale, annotators=people, grouping=grouping)
    assert len(pixels) == 2
    assert scaled.boxes.tolist() == (pixels.boxes * scale).tolist()


def test_swapped_corners_are_put_right():
    result = rk.aggregate_boxes([[1, 2, 30, 40], [30, 40, 1, 2], [30, 2, 1, 40]], None, [1, 2, 3])
    assert (result.boxes.tolist(), result.votes.tolist()) == ([[1, 2, 30, 40]], [3])


def test_a_box_without_area_is_left_out_but_its_author_saw_the_image():
    result = rk.aggregate_boxes([A, [5, 5, 5, 90], A], annotators=[1, 2, 3], min_support=0)
    assert (result.boxes.tolist(), result.group.tolist(), result.left_out) == ([A], [0, -1, 0], 1)
    assert result.support.tolist() == [2 / 3]


@given(st.lists(st.tuples(*[st.floats(0, 100)] * 4, number), max_size=40))
def test_every_result_has_area_and_lies_in_the_picture(rows):
    table = np.array(rows).reshape(-1, 5)
    result = rk.aggregate_boxes(table[:, :4], annotators=table[:, 4], min_support=0)
    assert (result.boxes[:, 2:] > result.boxes[:, :2]).all()
    assert ((result.boxes >= 0) & (result.boxes <= 100)).all()
    assert ((result.confidence > 0) & (result.confidence <= 1) & (result.support <= 1)).all()
    assert result.votes.sum() + result.repeats + result.left_out == len(rows)


@either_grouping
def test_identical_boxes_vote_on_their_label(grouping):
    labels = ["dog", "cat", "cat", None]
    result = rk.aggregate_boxes([A] * 4, None, [1, 2, 3, 4], labels, grouping=grouping)
    assert (result.labels.tolist(), result.label_share.tolist()) == (["cat"], [2 / 3])


@pytest.mark.parametrize("careful", ["cat", "dog"])
def test_a_tied_label_goes_to_the_more_precise_person(careful):
    boxes, people, target = make_crowd(np.tile(np.array(A, float), (60, 1)), people=4)
    labels = np.where(people < 2, careful, {"cat": "dog", "dog": "cat"}[careful])
    result = rk.aggregate_boxes(boxes, target, people, labels)
    assert set(result.labels[result.votes == 4]) == {careful}


@either_grouping
def test_overlapping_objects_are_neither_merged_nor_shattered(grouping):
    truth = np.array([[0, 0, 100, 200], [25, 0, 125, 200], [50, 10, 150, 210]], float)
    boxes = np.tile(truth, (6, 1)) + np.random.default_rng(0).normal(0, 2, (18, 4))
    result = rk.aggregate_boxes(boxes, annotators=np.arange(18) // 3, grouping=grouping)
    assert result.votes.tolist() == [6, 6, 6]
    assert_allclose(sorted(result.boxes.tolist()), truth, atol=3)


def test_labels_tell_two_objects_in_one_place_apart():
    near = [12, 10, 112, 110]
    result = rk.aggregate_boxes([A, near, near, A], None, [1, 1, 2, 2], ["coat", "man"] * 2)
    assert (sorted(result.labels), result.label_share.tolist()) == (["coat", "man"], [1, 1])


def test_more_people_than_fit_in_a_word():
    boxes = np.tile([A, [40, 10, 140, 110]], (150, 1))
    boxes = boxes + np.random.default_rng(0).normal(0, 2, boxes.shape)
    result = rk.aggregate_boxes(boxes, annotators=np.arange(300) // 2)
    assert result.votes.tolist() == [150, 150]


def test_support_counts_those_who_drew_nothing():
    columns = [A, A, B], ["x"] * 3, ["p", "q", "p"]
    assert rk.aggregate_boxes(*columns).support.tolist() == [1, 0.5]
    seen = [("x", "p"), ("x", "r"), ("x", "r"), ("x", "s"), ("x", "t"), ("empty", "t")]
    result = rk.aggregate_boxes(*columns, seen=seen)
    assert (result.boxes.tolist(), result.support.tolist()) == ([A], [0.4])
    assert (result.dropped.boxes.tolist(), result.dropped.support.tolist()) == ([B], [0.2])
    assert (result.group.tolist(), result.dropped.group.tolist()) == ([0, 0, -1], [-1, -1, 0])
    assert (result.review.image.tolist(), result.review.viewers.tolist()) == (
        ["x", "empty"],
        [5, 1],
    )


@pytest.mark.parametrize(("least", "kept"), [(None, 1), (0, 2), (1 / 3, 2), (0.34, 1), (1, 1)])
def test_min_support_is_a_plain_threshold(least, kept):
    result = rk.aggregate_boxes([A, A, A, B], annotators=[1, 2, 3, 3], min_support=least)
    assert (len(result), len(result.dropped)) == (kept, 2 - kept)


def test_the_silence_of_people_who_miss_everything_counts_for_little():
    # Three people find A on 30 images, and four find nothing. On the last, only two find B.
    images, people = np.r_[np.arange(90) // 3, 29, 29], np.r_[np.arange(90) % 3, 0, 1]
    seen = np.indices((30, 7)).reshape(2, -1).T
    result = rk.aggregate_boxes([A] * 90 + [B] * 2, images, people, seen=seen)
    assert (result.boxes[-1].tolist(), result.support[-1]) == (B, 2 / 7)
    assert result.confidence[-1] > 0.5


def test_a_large_project_and_a_crowded_image():
    x, y = 150 * np.indices((100, 100)).reshape(2, -1)
    boxes, people, target = make_crowd(np.c_[x, y, x + 100.0, y + 100], people=10)
    for images in None, target // 4:
        result = rk.aggregate_boxes(boxes, images, people)
        assert len(result) == 10_000
        kept = result.group >= 0
        assert len(set(zip(result.group[kept], target[kept], strict=True))) == 10_000


def test_confidence_when_the_only_voters_who_share_a_group_do_not_overlap():
    # The middle boxes link the outer two, but their author has already voted.
    boxes = [[1, 0, 3, 6], [2, 3, 5, 5], [1, 2, 4, 5], [3, 2, 6, 5]]
    result = rk.aggregate_boxes(boxes, [0] * 4, [1, 1, 1, 2], seen=[(0, 3)], grouping="corners")
    assert result.agreement.tolist() == [0]
    assert 0 < result.confidence[0] < 1
