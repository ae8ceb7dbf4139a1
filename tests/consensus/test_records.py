"""What counts for and against a person, and how disputed an image is."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regionkit as rk

A, B, C = [10, 10, 110, 110], [300, 300, 350, 380], [500, 0, 560, 70]


def record(result, person):
    people = result.annotators
    [row] = np.flatnonzero(people.annotator == person)
    return people.matched[row], people.missed[row], people.extra[row]


@pytest.mark.parametrize("min_support", [None, 0])
def test_only_a_box_that_someone_else_drew_is_matched(min_support):
    result = rk.aggregate_boxes([A, A, B, C], [0, 0, 0, 1], list("pqpp"), min_support=min_support)
    assert len(result) == 3
    assert (record(result, "p"), record(result, "q")) == ((1, 0, 1), (1, 1, 0))


@pytest.mark.parametrize("odd_one", ["invents", "invents as well", "draws nothing"])
@pytest.mark.parametrize("honest", [3, 12])
def test_a_lone_box_of_two_viewers_follows_its_authors_record(odd_one, honest):
    rng = np.random.default_rng(0)
    seen = [(i, int(p)) for i in range(400) for p in rng.permutation(honest + 1)[:2]]
    rows = [
        (A, i, p) for i, p in seen if (p or odd_one == "invents as well") and rng.random() < 0.9
    ]
    if odd_one != "draws nothing":
        rows += [(box, i, p) for i, p in seen if p == 0 for box in (B, C)]
    result = rk.aggregate_boxes(*zip(*rows, strict=True), seen=seen)
    assert result.annotators.annotator[-1] == 0
    assert (result.boxes[:, 0] < 100).all()
    real = {image for box, image, person in rows if box is A and person}
    assert real <= set(result.images.tolist())


@pytest.mark.parametrize("copies", [1, 9])
def test_dispute_is_a_share(copies):
    shifts = 1000 * np.arange(copies)[:, None, None]
    boxes = np.add([A, A, B, [300, 300, 350, 340], C], shifts).reshape(-1, 4)
    result = rk.aggregate_boxes(boxes, None, list("pqpqp") * copies)
    assert_allclose(result.review.dispute, (0 + 0 + 0.5 + 0.5 + 1) / 5)


@pytest.mark.parametrize("grouping", ["overlap", "corners"])
@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(("iou", "votes"), [(0, 2), (0.19, 2), (0.2, 1), (1, 1)])
def test_the_iou_at_which_boxes_link(grouping, copies, iou, votes):
    shifts = 100 * np.arange(copies)[:, None, None]
    boxes = np.add([[0, 0, 30, 10], [20, 0, 50, 10]], shifts).reshape(-1, 4)
    options = {"grouping": grouping, "iou": iou, "min_support": 0}
    result = rk.aggregate_boxes(boxes, None, [1, 2] * copies, **options)
    assert result.votes.tolist() == [votes] * (2 * copies // votes)


def stick(degrees, shift=0.0):
    angle = np.radians(degrees)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return (np.array([[-100, -5], [100, -5], [100, 5], [-100, 5]]) + np.array([0, shift])) @ turn


def merge_rotated(corners, people, **options):
    boxes = np.hstack([np.min(corners, axis=1), np.max(corners, axis=1)])
    return rk.aggregate_boxes(boxes, None, people, rotated=corners, **options)


@pytest.mark.parametrize("other", [stick(45, 11), stick(-45), stick(-45)[::-1]])
def test_rotated_rectangles_are_one_only_if_they_overlap(other):
    assert merge_rotated([stick(45), other] * 2, list("ppqq")).votes.tolist() == [2, 2]
    assert merge_rotated([stick(45), other], list("pq")).votes.tolist() == [1, 1]
    assert merge_rotated([stick(45), stick(45, 0.5)], list("pp")).repeats == 1


@pytest.mark.parametrize("seed", range(10))
def test_rotated_overlap_equals_a_count_of_points(seed):
    rng = np.random.default_rng(seed)
    pair = [stick(rng.uniform(30, 40), rng.uniform(-2, 2)) for _ in range(2)]
    points = np.indices((600, 600)).reshape(2, -1).T / 3 - 100

    def inside(corners):
        sides = corners[[1, 3]] - corners[0]
        shares = (points - corners[0]) @ sides.T / (sides**2).sum(axis=1)
        return ((shares > 0) & (shares < 1)).all(axis=1)

    a, b = map(inside, pair)
    iou = (a & b).sum() / (a | b).sum()
    assert [len(merge_rotated(pair, [1, 2], iou=iou + d)) for d in (-0.01, 0.01)] == [1, 2]
