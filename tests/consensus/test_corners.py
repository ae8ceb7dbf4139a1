"""Plain corner clustering, against its reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regionkit as rk
from regionkit.datasets.synthetic import make_crowd
from regionkit.reference import consensus as reference

# Whole numbers on a small grid give many ties, and sums that are exact in any order.
corner, size = st.integers(0, 12), st.integers(-2, 16)
box = st.builds(lambda x, y, w, h: (x, y, x + w, y + h), corner, corner, size, size)


def in_order(boxes):
    return sorted(np.round(boxes, 9).tolist())


@given(st.lists(box, min_size=1, max_size=16), st.sampled_from(["median", "mean"]))
def test_equals_the_reference(simd_target, boxes, fusion):
    expected = reference.aggregate_boxes(boxes, fusion)
    assert_allclose(in_order(rk.aggregate_boxes(boxes, fusion=fusion).boxes), in_order(expected))


@pytest.mark.parametrize("seed", range(3))
def test_a_crowded_image_equals_the_reference(seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(-200, 400, (70, 2))
    sizes = np.exp(rng.uniform(2, 5.5, corners.shape))
    boxes = make_crowd(np.hstack([corners, corners + sizes]), people=4, seed=seed)[0]
    expected = reference.aggregate_boxes(boxes.tolist())
    assert_allclose(in_order(rk.aggregate_boxes(boxes).boxes), in_order(expected))


def test_median_and_mean():
    boxes = [[10, 10, 50, 50], [11, 12, 51, 52], [18, 11, 52, 57]]
    assert rk.aggregate_boxes(boxes).boxes.tolist() == [[11, 11, 51, 52]]
    assert rk.aggregate_boxes(boxes, fusion="mean").boxes.tolist() == [[13, 11, 51, 53]]


def test_without_annotators_no_box_is_dropped():
    result = rk.aggregate_boxes([[0, 0, 10, 10]] * 9 + [[50, 50, 60, 60]])
    assert result.group.tolist() == [0] * 9 + [1]
    assert result.support.tolist() == [1, 1 / 9]
    assert (len(result.dropped), result.repeats, result.annotators) == (0, 0, None)


def test_images_are_kept_apart():
    result = rk.aggregate_boxes([[0, 0, 10, 10]] * 3, images=["b", "a", "b"])
    assert (result.images.tolist(), result.votes.tolist()) == (["a", "b"], [1, 2])
    assert result.group.tolist() == [1, 0, 1]


def test_plain_clustering_stays_available_with_annotators():
    boxes, people, _ = make_crowd(np.array([[0.0, 0, 50, 50], [99, 99, 180, 150]]))
    plain = {"grouping": "corners", "fusion": "median", "min_support": 0}
    result = rk.aggregate_boxes(boxes, annotators=people, **plain)
    assert result.boxes.tolist() == rk.aggregate_boxes(boxes).boxes.tolist()
