import numpy as np
import pytest
from numpy.testing import assert_allclose

import regionkit as rk
from regionkit.datasets.synthetic import make_crowd
from regionkit.reference import detections as reference

A, B = [0, 0, 10, 10], [50, 50, 60, 60]


def detections(seed, images, objects, classes):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 30 * objects**0.5, (images * objects, 2))
    truth = np.hstack([corners, corners + rng.uniform(10, 90, corners.shape)])
    boxes, models, target = make_crowd(truth, 3, seed)
    return boxes, target // objects, models, target % classes, rng.random(len(boxes))


@pytest.mark.parametrize(("images", "objects", "classes"), [(8, 12, 2), (1, 130, 1)])
@pytest.mark.parametrize("weights", [(1, 1, 1), (3, 1, 0.5)])
def test_it_equals_the_reference(images, objects, classes, weights):
    boxes, image_of, models, labels, scores = detections(0, images, objects, classes)
    result = rk.aggregate_boxes(
        boxes, image_of, models, labels, scores=scores, weights=dict(enumerate(weights))
    )
    weighed = scores * np.take(weights, models)
    for image, label in np.ndindex(images, classes):
        rows = (image_of == image) & (labels == label)
        given = list(map(reference.Detection, boxes[rows].tolist(), weighed[rows]))
        fused = sorted(
            reference.weighted_boxes_fusion(given, weights, 0.55), key=lambda d: -d.score
        )
        ours = (result.images == image) & (result.labels == label)
        assert_allclose(result.boxes[ours], [detection.box for detection in fused])
        assert_allclose(result.confidence[ours], [detection.score for detection in fused])


def test_neither_the_unit_nor_the_order_of_rows_matters():
    boxes, *ids, scores = detections(1, 5, 20, 2)
    scores = scores.round(1)  # ties, and zeros
    expected = rk.aggregate_boxes(boxes, *ids, scores=scores)
    rows = np.random.default_rng(0).permutation(len(boxes))
    result = rk.aggregate_boxes(boxes[rows] / 512, *(c[rows] for c in ids), scores=scores[rows])
    assert_allclose(result.boxes * 512, expected.boxes)
    assert result.group.tolist() == expected.group[rows].tolist()


def test_a_model_ran_on_every_image_unless_seen_says_otherwise():
    columns = [A, A, A], ["x", "x", "y"], ["p", "q", "p"]
    assert rk.aggregate_boxes(*columns, scores=[0.5] * 3).confidence.tolist() == [0.5, 0.25]
    result = rk.aggregate_boxes(*columns, seen=[("y", "p")], scores=[0.5] * 3)
    assert (result.confidence.tolist(), result.support.tolist()) == ([0.5, 0.5], [1, 1])


def test_a_models_second_box_is_no_second_vote():
    result = rk.aggregate_boxes([A, A, B], annotators=["p", "p", "q"], scores=[0.9, 0.8, 0.1])
    assert (result.votes.tolist(), result.support.tolist(), result.repeats) == (
        [1, 1],
        [0.5] * 2,
        1,
    )


def test_scores_of_zero_and_no_models():
    result = rk.aggregate_boxes([A, [0, 0, 10, 12]], scores=[0, 0])
    assert (result.boxes.tolist(), result.confidence.tolist()) == ([[0, 0, 10, 11]], [0])
    assert "weighted boxes fusion" in str(result)
    assert len(rk.aggregate_boxes([], [], [], scores=[])) == 0


def test_the_thresholds():
    def fused(**options):
        return rk.aggregate_boxes([A, A, B], None, [0, 1, 0], scores=[0.75, 0.25, 0.5], **options)

    assert (fused(min_score=0.3).confidence.tolist(), fused(min_score=0.3).left_out) == (
        [0.375, 0.25],
        1,
    )
    assert fused(min_confidence=0.3).dropped.boxes.tolist() == [B]
    assert fused(min_support=1).dropped.boxes.tolist() == [B]


def test_a_pile_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="more than 20,000 boxes"):
        rk.aggregate_boxes(np.tile(A, (20_001, 1)), scores=np.ones(20_001))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": [1]}, "scores has shape"),
        ({"scores": [1, np.nan]}, "scores, row 1"),
        ({"scores": [-1, 1]}, "scores, row 0"),
        ({"scores": ["a", "b"]}, "scores must hold real numbers"),
        ({"scores": [1, 1], "weights": [1, 2]}, "weights must map"),
        ({"scores": [1, 1], "weights": {"r": 2}}, "weights has 'r'"),
        ({"scores": [1, 1], "weights": {"p": 0}}, "must be above 0"),
        ({"scores": [1, 1], "fusion": "mean"}, "fusion does not go with scores"),
        ({"scores": [1, 1], "rotated": np.ones((2, 4, 2))}, "only upright boxes"),
        ({"min_confidence": 0.5}, "min_confidence needs scores"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rk.aggregate_boxes([A, A], annotators=["p", "q"], **options)
