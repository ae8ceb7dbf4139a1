"""The default method, against its reference and against an oracle that knows the people."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regionkit as rk
from regionkit.reference.crowd import Annotation, aggregate_crowd


def simulate(seed, images, objects, people, side):
    """People who each have a noise and a bias, miss some objects and mistake some labels."""
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, side, (images * objects, 2))
    sizes = np.tile(rng.uniform(40, 160, corners.shape), 2)
    truth = np.hstack([corners, corners + sizes[:, :2]])
    noise, bias = rng.uniform(0.02, 0.1, (people, 1)), rng.normal(0, 0.02, (people, 4))
    who, target = np.nonzero(rng.random((people, len(truth))) < rng.uniform(0.4, 1, (people, 1)))
    errors = rng.normal(size=(len(who), 4)) * noise[who] + bias[who]
    labels = np.where(rng.random(len(who)) < 0.2, rng.integers(0, 3, len(who)), target % 3)
    return truth[target] + errors * sizes[target], target // objects, who, labels


def check_against_reference(boxes, images, people, labels):
    seen = [(0, int(people.max(initial=0)) + 1)]
    result = rk.aggregate_boxes(boxes, images, people, labels, seen)
    ids = np.column_stack([images, people, labels]).tolist()
    annotations = [Annotation(*box, *row) for box, row in zip(boxes.tolist(), ids, strict=True)]
    row_of = {annotation: row for row, annotation in enumerate(annotations)}
    expected = aggregate_crowd(annotations, seen)
    assert len(result) + len(result.dropped) == len(expected)
    for group in expected:
        table = result if group["kept"] else result.dropped
        [row] = set(table.group[[row_of[annotation] for annotation in group["annotations"]]])
        assert (row >= 0, table.votes[row]) == (True, len(group["annotations"]))
        assert table.support[row] == group["support"]
        chances = group["label_chances"]  # two labels can be equally likely
        assert chances[table.labels[row]] == pytest.approx(chances[group["label"]], rel=1e-6)
        assert table.confidence[row] == pytest.approx(group["confidence"], abs=1e-6)
        assert_allclose(table.boxes[row], group["box"], atol=2e-3)


@given(st.integers(0, 2**32), st.integers(1, 9), st.integers(1, 5), st.integers(1, 7))
def test_it_equals_the_reference(seed, images, objects, people):
    check_against_reference(*simulate(seed, images, objects, people, side=200))


@settings(max_examples=2)
@given(st.integers(0, 2**32))
@pytest.mark.parametrize(("objects", "people", "side"), [(50, 5, 150), (60, 4, 900), (3, 80, 30)])
def test_a_crowded_image_equals_the_reference(simd_target, objects, people, side, seed):
    check_against_reference(*simulate(seed, 1, objects, people, side))


def test_it_comes_close_to_knowing_each_persons_noise():
    # For Gaussian noise of known size, nothing beats the mean weighted by 1 / variance.
    noise = np.array([0.02, 0.025, 0.03, 0.05, 0.08, 0.1])
    errors = np.random.default_rng(0).normal(size=(2000, 6, 4)) * noise[:, None]
    truth = np.array([5, 5, 6, 6])
    columns = (truth + errors).reshape(-1, 4), *np.indices((2000, 6)).reshape(2, -1)
    result = rk.aggregate_boxes(*columns)
    assert (result.boxes - truth).std() < 1.15 * np.average(errors, 1, noise**-2).std()
    assert_allclose(1 / result.annotators.precision, noise, rtol=0.25)
