"""evaluate, mmseg and miou_calculation, against the areas that their sources define."""

import pickle

import numpy as np
import pytest
from PIL import Image

from regionkit.dropin import evaluate, miou_calculation, mmseg


def areas(pred, truth, classes, void):
    pred, truth = pred[truth != void], truth[truth != void]
    both, predicted, true = (
        np.array([np.sum(x == label) for label in range(classes)])
        for x in (pred[pred == truth], pred, truth)
    )
    return both, predicted + true - both, predicted, true


@pytest.fixture(params=["generated", "real"])
def pair(request):
    """Masks of the classes 0 to 10, with 255 for void on both sides."""
    if request.param == "generated":
        return np.random.default_rng(0).choice([*range(9), 255], (2, 30, 40))
    folder = request.getfixturevalue("real_data") / "semantic/camvid11/testannot"
    masks = np.array([Image.open(path) for path in sorted(folder.iterdir())[:2]])
    return np.where(masks == 11, 255, masks)


def test_mmseg(pair):
    expected = np.array(areas(*pair, 11, 255), np.float32)
    np.testing.assert_array_equal(mmseg.intersect_and_union(*pair, 11, 255), expected, strict=True)
    torch = pytest.importorskip("torch")
    tensors = mmseg.intersect_and_union(*torch.tensor(pair).float(), 11, 255)
    torch.testing.assert_close(torch.stack(tensors), torch.tensor(expected))


def test_mmseg_counts_stay_exact():
    masks = np.zeros(2**24 + 1, np.uint8)
    assert mmseg.intersect_and_union(masks, masks, 1, 255)[0].tolist() == [2**24 + 1]


def test_miou_calculation(pair):
    matrix = miou_calculation.ConfusionMatrix(*pair)
    matrix.construct()
    both, union, *_ = expected = areas(*pair, 21, 255)
    assert np.array_equal([matrix.Nr, matrix.Dr, matrix.pred_count, matrix.actual_count], expected)
    assert matrix.cm[1, 2] == np.sum((pair[1] == 1) & (pair[0] == 2))
    assert matrix.computeMiou() == pytest.approx(np.mean(both[union > 0] / union[union > 0]))


@pytest.mark.parametrize(
    ("options", "relabel"),
    [
        ({}, {}),
        ({"nan_to_num": -1}, {}),
        ({"label_map": {1: 2, 2: 1, 3: 255}}, {1: 2, 2: 1, 3: 255}),
        ({"reduce_labels": True}, {0: 255} | {i: i - 1 for i in range(1, 11)}),
    ],
)
def test_evaluate(pair, options, relabel):
    table = np.array([relabel.get(value, value) for value in range(256)])
    both, union, _, true = areas(pair[0], table[pair[1]], 12, 255)
    with np.errstate(invalid="ignore"):
        iou, accuracy = both / union, both / true
    expected = {
        "mean_iou": np.nanmean(iou),
        "mean_accuracy": np.nanmean(accuracy),
        "overall_accuracy": both.sum() / true.sum(),
        "per_category_iou": np.nan_to_num(iou, nan=options.get("nan_to_num", np.nan)),
        "per_category_accuracy": np.nan_to_num(accuracy, nan=options.get("nan_to_num", np.nan)),
    }
    pred, truth = ([mask[:3], mask[3:7].tolist(), mask[7:]] for mask in pair)
    options = {"num_labels": 12, "ignore_index": 255, **options}
    metric = evaluate.load("mean_iou")
    metric.add(prediction=pred[0], reference=truth[0])
    metric.add_batch(predictions=pred[1:2], references=truth[1:2])
    for scores in (
        metric._compute(pred, truth, **options),
        metric.compute(predictions=pred[2:], references=truth[2:], **options),
        metric.compute(predictions=pred, references=truth, **options),
        evaluate.mean_iou(pred, truth, **options),
    ):
        assert list(scores) == list(expected)
        for name, score in scores.items():
            np.testing.assert_allclose(score, expected[name], rtol=1e-14, strict=True)


def test_evaluate_leaves_an_ignored_class_out_of_the_mean():
    assert evaluate.mean_iou([[[0, 1]]], [[[1, 1]]], 2, ignore_index=0)["mean_iou"] == 0.5


def test_evaluate_does_not_grow_with_the_batches():
    metric, masks = evaluate.MeanIoU(), np.zeros((300, 2, 2), int)
    for _ in range(3):
        metric.add_batch(predictions=masks, references=masks)
    assert len(pickle.dumps(metric)) < 1000
    assert metric.compute(num_labels=1, ignore_index=255)["mean_iou"] == 1


def test_what_the_peers_would_drop_or_ignore_is_refused():
    with pytest.raises(ValueError, match="path must be one of"):
        evaluate.load("accuracy")
    with pytest.raises(ValueError, match="nothing to score"):
        evaluate.MeanIoU().compute(num_labels=2, ignore_index=255)
    with pytest.raises(ValueError, match="references holds 2"):
        evaluate.mean_iou([[[0]]], [[[2]]], 2, 255)
    with pytest.raises(ValueError, match="predictions holds -1"):
        evaluate.mean_iou([[[-1]]], [[[0]]], 2, 255)
    with pytest.raises(ValueError, match="pred holds 2"):
        mmseg.intersect_and_union([2], [0], 2, 255)
    with pytest.raises(ValueError, match="pred_label must hold whole numbers"):
        mmseg.intersect_and_union([0.5], [0], 2, 255)
