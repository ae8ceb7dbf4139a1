"""Learnt weights and biases, the annotator ranking, gold boxes and accuracy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regionkit as rk

SIZE = np.array([100, 200, 100, 200])
TRUTH = np.array([500, 500, 600, 700.0])
WIDER = np.array([-1, 0, 1, 0])


def draw(noise, bias=0, images=300):
    """Everyone boxes one object on each image. Returns boxes, images and people."""
    errors = np.random.default_rng(0).normal(size=(images, len(noise), 4)) * np.c_[noise] + bias
    return (TRUTH + errors * SIZE).reshape(-1, 4), *np.indices(errors.shape[:2]).reshape(2, -1)


def error(result):
    return np.abs((result.boxes - TRUTH) / SIZE).mean()


def test_precision_is_learnt_and_used():
    noise = np.array([0.01, 0.015, 0.03, 0.06, 0.1])
    columns = draw(noise)
    result = rk.aggregate_boxes(*columns)
    assert result.annotators.annotator.tolist() == [0, 1, 2, 3, 4]
    assert_allclose(1 / result.annotators.precision[2:], noise[2:], rtol=0.25)
    assert error(result) < 0.75 * error(rk.aggregate_boxes(*columns, fusion="median"))


@pytest.mark.parametrize("own_noise", [0.01, 0.02, 0.04])
def test_one_persons_bias_is_found_and_does_not_move_the_crowd(own_noise):
    bias = np.outer([0, 0, 0, 0, 0.1], WIDER)
    result = rk.aggregate_boxes(*draw([0.02] * 4 + [own_noise], bias))
    last = {name: column[-1] for name, column in result.annotators.to_dict().items()}
    assert last["annotator"] == 4
    assert_allclose([last[f"bias_{e}"] for e in ("x1", "y1", "x2", "y2")], bias[4], atol=0.01)
    assert_allclose(result.boxes.mean(axis=0), TRUTH, atol=0.6)


def test_a_few_people_with_unrelated_biases_do_better_than_their_median():
    biases = np.random.default_rng(1).normal(0, 0.04, (20, 5, 4))
    crowds = [draw([0.03] * 5, bias, images=100) for bias in biases]
    learnt = sum(error(rk.aggregate_boxes(*columns)) for columns in crowds)
    assert learnt < sum(error(rk.aggregate_boxes(*columns, fusion="median")) for columns in crowds)


@pytest.mark.parametrize("sliver", [[0, 0, 5e-324, 1e12], [0.3, 0, 0.1 + 0.2, 9]])
def test_a_sliver_is_left_out_and_spoils_nothing(sliver):
    boxes, images, people = draw([0.02, 0.05], images=20)
    result = rk.aggregate_boxes([*boxes, sliver, sliver], [*images, 0, 0], [*people, 0, 1])
    assert result.left_out == 2
    assert result.annotators == rk.aggregate_boxes(boxes, images, people).annotators


def test_two_equal_people_meet_halfway():
    result = rk.aggregate_boxes([[0, 0, 100, 100], [4, 8, 104, 108]], annotators=[1, 2])
    assert_allclose(result.boxes, [[2, 4, 102, 104]], atol=1e-3)


def test_a_person_whom_nobody_checked_is_not_ranked_or_corrected():
    boxes, images, people = draw([0.02, 0.05], images=20)
    lone = [0.1, 0.2, 33.3, 44.4]
    result = rk.aggregate_boxes([*boxes, lone], [*images, 99], [*people, 7])
    assert result.boxes[-1].tolist() == lone
    ranking = result.annotators.to_dict()
    assert [ranking[name][-1] for name in ("annotator", "score", "precision")] == [7, None, None]


def test_missed_and_extra_boxes_and_disputes():
    a, b, stray = [0, 0, 10, 10], [50, 50, 60, 60], [90, 0, 99, 9]
    boxes = [a, a, a, b, b, stray, a, a, a]
    result = rk.aggregate_boxes(boxes, [1] * 6 + [0] * 3, list("pqrpqrpqr"))
    people = result.annotators.to_dict()
    counts = [people[name] for name in ("annotator", "images", "matched", "missed", "extra")]
    assert counts == [["p", "q", "r"], [2, 2, 2], [3, 3, 2], [0, 0, 1], [0, 0, 1]]
    # Each of six boxes could have been drawn by two others, and four times it was not.
    assert result.review.to_dict() == {
        "image": [1, 0],
        "dispute": [pytest.approx(4 / 12), 0],
        "viewers": [3, 3],
        "kept": [2, 1],
        "dropped": [1, 0],
        "close_calls": [1, 0],
        "needs_viewer": [True, False],
    }


def test_gold_corrects_a_bias_that_everyone_shares():
    columns = draw([0.02] * 5, 0.08 * WIDER)
    plain = rk.aggregate_boxes(*columns)
    result = rk.aggregate_boxes(*columns, gold=[TRUTH] * 31, gold_images=[*range(30), 999])
    assert (result.gold.images, result.gold.boxes, result.gold.f1_at_50) == (30, 30, 1)
    assert result.gold.f1 > result.gold.f1_before + 0.1
    assert error(result) < 0.3 * error(plain)


def test_gold_scores_by_greedy_matching():
    boxes = [[0, 0, 100, 100], [200, 0, 300, 100], [400, 0, 500, 100], [0, 0, 9, 9]]
    gold = [[100, 100, 0, 0], [200, 0, 300, 72], [0, 0, 100, 90], [0, 0, 0, 0]]
    score = rk.aggregate_boxes(boxes, list("aaab"), gold=gold, gold_images=list("aaab")).gold
    # Four boxes and three true ones: two match up to IoU 0.7, and one above.
    assert score.f1_before == pytest.approx(2 * 1.5 / 7)


@pytest.mark.parametrize(("name", "floor"), [("pedestrians", 0.695), ("braylan", 0.54)])
def test_accuracy_against_experts(real_data, name, floor):
    from bench.consensus import load, mean_f1

    crowd = load(name)
    result = crowd.aggregate()
    assert mean_f1(crowd, result.boxes, result.images, crowd.judged) > floor


@pytest.mark.parametrize("name", ["pedestrians", "braylan", "lvis200"])
def test_real_crowds_give_the_same_boxes_in_any_order_and_under_any_names(real_data, name):
    from regionkit.io.crowd import read_crowd

    crowd, rng = read_crowd(real_data / "crowd" / name / "crowd.csv"), np.random.default_rng(0)
    rows = rng.permutation(len(crowd.boxes))
    ids = [rng.permutation(len(c.names))[c.codes[rows]] for c in (crowd.images, crowd.annotators)]
    shuffled = rk.aggregate_boxes(crowd.boxes[rows], *ids, np.asarray(crowd.labels)[rows])
    assert sorted(shuffled.boxes.tolist()) == sorted(crowd.aggregate().boxes.tolist())
