import numpy as np
import pytest

import regionkit as rk
from regionkit._core import proposals as core
from regionkit.datasets.synthetic import make_scene
from regionkit.proposals.fit import Schedule, examples_of, trained
from regionkit.proposals.modes import resolve_mode
from regionkit.proposals.ranking import Ranking, built_in
from regionkit.proposals.search import make_search

SCENE = make_scene(120, 160)


def chances(ranking, features):
    """The network, written out."""
    hidden, output = ranking.weights[:-1], ranking.weights[-1]
    return 1 / (1 + 2 ** -(np.maximum(features @ hidden, 0) @ output))


def test_training_recovers_a_known_rule(simd_target):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(4000, len(core.FEATURES)))
    features[:, 0] = 1
    truth = 1 / (1 + 2 ** (2 * abs(features[:, 3]) - features[:, 7]))
    start = Ranking(rng.uniform(-0.1, 0.1, built_in().weights.shape).astype(np.float32))
    rows = np.c_[features, truth, np.ones(4000)].astype(np.float32)
    fitted = trained(start, start, [rows], Schedule(1000, 0.01, 0))
    assert abs(chances(fitted, features) - truth).mean() < 0.01


def test_examples_are_sampled_by_their_chances_and_weighted_to_match(simd_target):
    search = make_search(SCENE.photo, resolve_mode("fast"))
    rows = search.examples(built_in().weights, SCENE.boxes.astype(float))
    features, chance, weight = rows[:, :-2], rows[:, -2], rows[:, -1]
    share = np.clip(40 * (chance + chances(built_in(), features)), 0.01, 1)
    assert 1 / weight == pytest.approx(share, rel=0.02)  # the core's powers are rough
    assert chance @ weight == pytest.approx(len(SCENE.boxes), rel=0.15)


def test_many_photos_each_give_fewer_examples():
    search = make_search(SCENE.photo, resolve_mode("fast"))
    assert len(examples_of(search, SCENE.boxes.astype(float), built_in(), 150_000)) <= 10


def test_with_even_odds_each_later_pick_overlaps_the_earlier_ones_least(simd_target):
    even = Ranking(np.zeros_like(built_in().weights))
    boxes = rk.selective_search(make_scene(240, 320).photo, ranking=even, min_side=100).boxes
    later = range(len(boxes) // 20, len(boxes), 2)
    overlaps = [rk.proposal_recall([boxes[:at]], [[boxes[at]]]).abo for at in later]
    assert len(overlaps) > 30
    assert np.diff(np.maximum(overlaps, 0.5)).min() > -1e-5
