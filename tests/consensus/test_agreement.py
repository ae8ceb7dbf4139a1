import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regionkit as rk
from regionkit.datasets.synthetic import make_crowd
from regionkit.io.crowd import read_crowd
from regionkit.reference import agreement as reference
from regionkit.reference.voting import Annotation

A, B = [0, 0, 10, 10], [50, 50, 60, 60]


def piled(seed, people=4, images=6, objects=6):
    """Objects overlap, so that chains of pairs link two boxes of one person."""
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 12 * objects**0.5, (images * objects, 2))
    boxes, who, target = make_crowd(np.hstack([corners, corners + 50]), people, seed)
    labels = np.where(rng.random(len(who)) < 0.8, target % 3, rng.integers(0, 4, len(who)))
    # One more image is empty, and one more person draws nothing on the even ones.
    seen = [
        (i, p) for i in range(images + 1) for p in range(people + 1) if p < people or i % 2 == 0
    ]
    return boxes, target // objects, who, labels, seen


@pytest.mark.parametrize(
    ("seed", "people", "images", "objects"),
    [*((seed, 2 + seed, 6, 6) for seed in range(4)), (4, 70, 1, 3), (5, 3, 1, 70)],
)
@pytest.mark.parametrize("iou", [0.5, 0.75])
def test_it_equals_the_reference(seed, people, images, objects, iou):
    *columns, seen = piled(seed, people, images, objects)
    result = rk.box_agreement(*columns, seen, iou)
    drawn = [
        Annotation(*box, *ids) for box, *ids in zip(*(c.tolist() for c in columns), strict=True)
    ]
    scenes = [
        ([a for a in drawn if a.image == image], [p for i, p in seen if i == image])
        for image in range(images + 1)
    ]
    by_image = [reference.units(*scene, iou) for scene in scenes]
    units = [unit for image in by_image for unit in image]
    alphas = [*map(reference.alpha, by_image)]
    assert_allclose([result.alpha, result.mean_alpha], [reference.alpha(units), np.mean(alphas)])
    assert_allclose(result.images.alpha, np.take(alphas, result.images.image), atol=1e-12)
    for label, alpha in zip(result.classes.label, result.classes.alpha, strict=True):
        expected = reference.alpha([value == label for value in unit] for unit in units)
        assert alpha == pytest.approx(expected)
    for one, other, f1, shared, _ in list(zip(*result.pairs.to_columns().values(), strict=True))[
        :80
    ]:
        both = [annotations for annotations, viewers in scenes if {one, other} <= {*viewers}]
        assert_allclose([f1, shared], [reference.pair_f1(both, (one, other), iou), len(both)])
    for label, other, count in zip(*result.confusion.to_columns().values(), strict=True):
        assert count == sum(unit.count(label) * unit.count(other) for unit in units)


def test_two_people_and_twelve_units():
    labels = [*"aabbdcccedda", *"babbbccceddd"]
    result = rk.box_agreement([A] * 24, [*range(12)] * 2, [0] * 12 + [1] * 12, labels)
    assert result.alpha == pytest.approx(1 - 23 * 6 / (24**2 - (4**2 + 6**2 + 6**2 + 6**2 + 2**2)))


@pytest.mark.parametrize("name", ["pedestrians", "braylan", "lvis200"])
def test_it_equals_kalos_on_real_crowds(real_data, name):
    expected = json.loads((real_data / "crowd/alpha_scores.json").read_text())[name]
    folder = real_data / "crowd" / name
    result = read_crowd(folder / "crowd.csv", seen=folder / "seen.csv").agreement()
    theirs = expected["kalos_global"], expected["kalos_mean"]
    assert_allclose([result.alpha, result.mean_alpha], theirs, atol=0.001)


def test_the_tables_of_a_small_crowd():
    people, labels = ["ann", "bob", "cy", "ann"], ["cat", "cat", "dog", "cat"]
    result = rk.box_agreement([A, A, A, B], ["x"] * 4, people, labels)
    shares = np.c_[result.classes.confirmed, result.classes.relabelled, result.classes.missed]
    assert_allclose(shares[np.argsort(result.classes.label)], [[1 / 3] * 3, [0, 1, 0]])
    assert result.annotators.to_dict() == {
        "annotator": ["bob", "ann", "cy"],
        "f1": [2 / 5, 2 / 6, 0],
        "images": [1, 1, 1],
        "matched": [1, 1, 0],
    }
    assert result.f1 == 2 / 8
    assert "Most confused labels" in str(result)
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_iou_at_the_threshold_matches():
    assert rk.box_agreement([A, [0, 0, 10, 20]], [0, 0], [0, 1]).alpha == 1


def test_images_with_one_viewer_do_not_count():
    result = rk.box_agreement([A, B, A], ["x", "x", "y"], ["p", "q", "p"])
    assert result.images.to_dict()["alpha"] == [result.alpha, None] == [result.mean_alpha, None]
    assert "there are 1" in str(result)
    for alone in rk.box_agreement([A], ["x"], ["p"]), rk.box_agreement([], [], []):
        assert [alone.to_dict()[name] for name in ("alpha", "mean_alpha", "f1")] == [None] * 3


def test_order_names_units_and_copies_of_rows_change_nothing():
    boxes, images, people, labels, _ = piled(7)
    boxes = boxes.round(-1)  # so that many pairs tie
    expected = rk.box_agreement(boxes, images, people, labels)
    rows = np.random.default_rng(0).permutation(np.r_[: len(boxes), :20])
    result = rk.box_agreement(boxes[rows] / 1024, 9 - images[rows], 9 - people[rows], labels[rows])
    assert_allclose([result.alpha, result.f1], [expected.alpha, expected.f1])


def test_stand_ins_and_rotated_rectangles_mean_what_they_do_in_a_consensus():
    assert rk.box_agreement([A, B], [0, 0], [0, 1], ["No finding"] * 2).alpha == 1
    crossing = [[[0, 1], [1, 0], [10, 9], [9, 10]], [[9, 0], [10, 1], [1, 10], [0, 9]]]
    assert rk.box_agreement([A, A], [0, 0], [0, 1], rotated=crossing).f1 == 0


def test_only_the_busiest_thousand_people_are_paired():
    people = np.r_[:1200, 1198, 1199]
    result = rk.box_agreement([A] * 1202, np.arange(1202) // 2, people)
    assert (len(result.annotators), len(result.pairs), result.pairs.images[-1]) == (1200, 500, 2)


def test_a_consensus_can_carry_it():
    columns = piled(1)
    assert rk.aggregate_boxes(*columns).box_agreement is None
    carried = rk.aggregate_boxes(*columns, agreement_iou=0.6).box_agreement
    assert carried == rk.box_agreement(*columns, iou=0.6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([A], [0], None), "annotators must say"),
        (([A], [0], [0, 1]), "annotators has 2 entries"),
        (([A], [0], [0], None, None, 0), "iou must be above 0"),
        (([A] * 50_000, [0] * 50_000, range(50_000)), "image 0: .* the limit"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        rk.box_agreement(*arguments)
