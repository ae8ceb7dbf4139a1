import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk

BOX = [[0, 0, 10, 10]]
boxes = st.tuples(*[st.integers(0, 8)] * 2, *[st.integers(1, 8)] * 2).map(
    lambda b: [b[0], b[1], b[0] + b[2], b[1] + b[3]]
)
objects = st.lists(st.tuples(boxes, st.sampled_from("abc")), min_size=1, max_size=4)


def pixel_iou(a, b):
    a, b = ({(x, y) for x in range(c[0], c[2]) for y in range(c[1], c[3])} for c in (a, b))
    return len(a & b) / len(a | b)


@given(st.lists(st.tuples(st.lists(boxes, max_size=12), objects), min_size=1, max_size=4))
def test_scores_follow_their_definitions(images):
    pred = [ranked for ranked, _ in images]
    truth, labels = zip(*(zip(*found, strict=True) for _, found in images), strict=True)
    result = rk.proposal_recall(pred, truth, labels, budgets=[4, 1, 50], iou=0.25)
    classes = np.concatenate(labels)
    assert list(result.at) == [1, 4, 50]
    for budget, scores in [
        *result.at.items(),
        *((p.budget, p) for p in result.curve),
        (None, result),
    ]:
        best = np.array(
            [
                max((pixel_iou(box, target) for box in ranked[:budget]), default=0)
                for ranked, targets in zip(pred, truth, strict=True)
                for target in targets
            ]
        )
        assert scores.recall == np.mean(best >= 0.25)
        assert scores.abo == pytest.approx(best.mean())
        assert scores.mabo == pytest.approx(
            np.mean([best[classes == c].mean() for c in set(classes)])
        )
        assert scores.ar == pytest.approx(np.clip(2 * (best - 0.5), 0, 1).mean())
        assert scores.mean_boxes == np.mean([len(ranked[:budget]) for ranked in pred])


def test_objects_are_split_at_cocos_sizes():
    truth = [[0, 0, 31, 33], [0, 0, 16, 64], [0, 0, 95, 97], [0, 0, 96, 96]]
    result = rk.proposal_recall([[[0, 0, 96, 72], *truth[:2]]], [truth], budgets=[1])
    assert {size: x.num_objects for size, x in result.by_size.items()} == {
        "small": 1,
        "medium": 2,
        "large": 1,
    }
    assert result.by_size["large"].to_dict() == {
        "num_objects": 1,
        "recall": 1,
        "abo": 0.75,
        "ar": 0.5,
    }
    assert [x.recall for x in result.at[1].by_size.values()] == [0, 0.5, 1]
    assert list(rk.proposal_recall([BOX], [BOX]).by_size) == ["small"]


def test_the_worst_images_come_with_their_closest_boxes():
    pred = [[[50, 50, 60, 60], [0, 0, 10, height]] for height in range(10, 0, -1)]
    result = rk.proposal_recall([*pred, []], [BOX] * 11)
    assert [poor.name for poor in result.worst] == [str(i) for i in range(10, 2, -1)]
    assert [poor.closest.tolist() for poor in result.worst[:2]] == [[], [[0, 0, 10, 1]]]
    assert result.worst[1].abo == 0.1
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["at"]["10"]["budget"] == 10


def test_an_image_with_no_objects_counts_only_for_its_boxes():
    result = rk.proposal_recall(iter([BOX, BOX * 3]), iter([BOX, []]))
    assert (result.abo, result.num_images, result.num_objects, result.mean_boxes) == (1, 2, 1, 2)


@pytest.mark.parametrize("dtype", ["u1", ">i2", "u8", "f2", ">f4", "f8", "g"])
def test_any_layout_of_boxes_gives_the_same_result(dtype):
    plain = np.array([[0, 0, 200, 200], [5, 5, 250, 90]])
    unaligned = np.frombuffer(b"\0" + plain.astype(dtype).tobytes(), dtype, offset=1).reshape(2, 4)
    expected = rk.proposal_recall([plain], [plain + 2])
    for odd in unaligned, np.asfortranarray(unaligned), unaligned.repeat(2, 1)[:, ::2]:
        assert rk.proposal_recall([odd], [odd + 2]) == expected


def test_tensor_labels_are_compared_by_value():
    torch = pytest.importorskip("torch")
    result = rk.proposal_recall([torch.tensor(BOX)], [BOX * 2], [torch.tensor([3, 3])])
    assert result.class_abo == {"3": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pred": [BOX, BOX]}, "truth has no entry for image 1"),
        ({"pred": BOX}, r"pred\[0\] must be one image's boxes"),
        ({"pred": [[[0, 0, np.nan, 1]]]}, "NaN"),
        ({"pred": [[[0, 0, 1e300, 1e300]]]}, "beyond"),
        ({"truth": [[[5, 5, 2, 9]]]}, r"truth\[0\] has a box that ends before it starts"),
        ({"truth": [[]]}, "no objects"),
        ({"labels": [["a", "b"]]}, "2 classes for 1 boxes"),
        ({"budgets": [0]}, "budget"),
        ({"iou": 50}, "iou"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        rk.proposal_recall(**{"pred": [BOX], "truth": [BOX]} | arguments)
