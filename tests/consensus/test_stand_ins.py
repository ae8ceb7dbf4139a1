"""Boxes that only say "nothing here"."""

import numpy as np
import pytest

import regionkit as rk

REAL = [40, 50, 90, 120]


def crowd(box, label):
    """p and q find one object on image 0. All else that anyone says is `box`."""
    images, people = np.indices((5, 3)).reshape(2, -1)
    return [REAL] * 2 + [box] * 13, images, np.take(list("pqr"), people), ["cat"] * 2 + [label] * 13


@pytest.mark.parametrize(
    ("box", "label", "options"),
    [
        ([0, 0, 1, 1], "14", {}),
        ([-1, -1, -2, -2], None, {}),
        ([0, 0, 512, 512], "Normal", {}),
        ([0, 0, 512, 512], "no_tumour", {}),
        ([7, 7, 30, 30], "No Finding", {}),
        ([0, 0, 512, 512], "kein Befund", {"empty_label": "kein Befund"}),
    ],
)
def test_they_are_empty_viewings(box, label, options):
    boxes, *ids = crowd(box, label)
    boxes = np.array(boxes, float)
    result = rk.aggregate_boxes(boxes, *ids, **options)
    assert (result.boxes.tolist(), result.support.tolist()) == ([REAL], [2 / 3])
    assert (result.stand_ins, result.left_out, result.annotators.annotator[-1]) == (13, 13, "r")
    assert '13 boxes stood for "nothing here"' in str(result)
    assert boxes[-1].tolist() == box
    assert len(rk.aggregate_boxes(boxes, *ids, empty_label="")) == 5


@pytest.mark.parametrize(
    ("box", "label"),
    [([5, 5, 30, 30], "no helmet"), ([-70, -30, -65, -20], "no damage"), ([0, 0, 9, 9], "dog")],
)
def test_real_boxes_are_not_taken_for_them(box, label):
    assert rk.aggregate_boxes(*crowd(box, label)).stand_ins == 0


def test_a_vague_label_in_the_corner_of_one_image_is_a_question():
    columns = [[0, 0, 40, 50], REAL], ["a", "b"], ["p", "p"], ["no helmet", "helmet"]
    with pytest.raises(ValueError, match="'no helmet' starts in its image's corner"):
        rk.aggregate_boxes(*columns)
    assert len(rk.aggregate_boxes(*columns, empty_label="")) == 2


def test_a_background_behind_an_object_is_real():
    labels = ["background", "cat"]
    assert rk.aggregate_boxes([[0, 0, 512, 512], REAL], None, ["p", "p"], labels).stand_ins == 0


def test_the_whole_image_in_unit_coordinates_is_real():
    boxes, *ids = crowd([0, 0, 200, 200], "table")
    assert rk.aggregate_boxes(np.divide(boxes, 200), *ids).stand_ins == 0


def varied(box, scale=1):
    """Three people box an object on each of 20 images, and two give `box` instead."""
    images, people = np.indices((20, 5)).reshape(2, -1)
    boxes = REAL + np.random.default_rng(0).normal(0, 3, (100, 4))
    boxes[people > 2] = box
    return boxes * scale, images, people


@pytest.mark.parametrize("scale", [1, 1 / 640])
def test_people_who_only_ever_box_the_whole_image(scale):
    result = rk.aggregate_boxes(*varied([0, 0, 640, 480], scale))
    assert (len(result), set(result.annotators.annotator[-2:])) == (20, {3, 4})


def test_a_label_that_only_ever_covers_the_whole_image_is_a_question():
    boxes, images, people = varied([0, 0, 640, 480])
    columns = boxes, images, (people + images) % 5, np.where(people > 2, "o. B.", "cat")
    with pytest.raises(ValueError, match=r"'o\. B\.' starts in its image's corner"):
        rk.aggregate_boxes(*columns)
    assert [len(rk.aggregate_boxes(*columns, empty_label=x)) for x in ("o. B.", "")] == [20, 40]


def test_gold_can_hold_them_too():
    box = [0, 0, 1, 1]
    score = rk.aggregate_boxes(*crowd(box, "x"), gold=[REAL, box], gold_images=[0, 1]).gold
    assert (score.images, score.boxes, score.f1) == (2, 1, 1)


def test_an_unknown_empty_label():
    with pytest.raises(ValueError, match="empty_label is 'none', but the labels are cat, dog"):
        rk.aggregate_boxes(*crowd(REAL, "dog"), empty_label="none")
