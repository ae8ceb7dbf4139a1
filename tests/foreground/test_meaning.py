"""What a map's values mean, where published code gives a flattering or a senseless score."""

import numpy as np
import pytest

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.dropin import py_sod_metrics

SCENE = make_scene(40, 70)
TRUTH = SCENE.foreground > 0
PRED = np.roll(TRUTH, 3, 1)
EMPTY = TRUTH & False


def scored(pred, truth, metrics="all", **options):
    meters = [rk.ForegroundMeter(metrics, per_image=True, **options) for _ in range(len(pred) + 1)]
    for meter, *pair in zip(meters, pred, truth, strict=False):
        meter.update(*pair)
    meters[-1].update(pred, truth)
    assert sum(meters[:-1]).result() == meters[-1].result()
    return meters[-1].result()


@pytest.mark.parametrize("scale", [0.4, 0.7, 1])
@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535), ("f4", 1), ("f8", 1)])
def test_half_is_taken_before_the_stretch(simd_target, scale, dtype, white):
    pred = (SCENE.saliency / 255 * scale * white).astype(dtype)
    above = pred > white / 2
    assert scored([pred], [TRUTH]).iou_half == pytest.approx(
        (above & TRUTH).sum() / (above | TRUTH).sum()
    )


def test_two_empty_maps_overlap_fully():
    result = scored([TRUTH, EMPTY], [TRUTH, EMPTY])
    assert result.iou_half == result.dice_half == result.dice_adaptive == result.iou_max == 1
    assert scored([PRED], [EMPTY]).dice_half == scored([EMPTY], [TRUTH]).dice_half == 0


def test_the_drop_in_keeps_the_published_conventions():
    for pred, truth, expected in (np.uint8(70) * TRUTH, TRUTH, 1), (EMPTY, EMPTY, 0):
        handler = py_sod_metrics.DICEHandler(False, False, with_binary=True)
        metric = py_sod_metrics.FmeasureV2({"dice": handler})
        metric.step(np.uint8(pred), truth)
        assert metric.get_results()["dice"]["binary"] == expected


@pytest.mark.parametrize("metrics", ["all", "usual"])
@pytest.mark.parametrize("stretch", [False, True])
@pytest.mark.parametrize("level", [np.uint8(1), np.uint16(1), np.uint16(255)])
def test_masks_in_a_wider_type_are_read_as_masks(metrics, stretch, level):
    masks, truths = [EMPTY, ~EMPTY, PRED], [TRUTH] * 3
    result = scored([mask * level for mask in masks], truths, metrics, stretch=stretch)
    assert result.scores == pytest.approx(scored(masks, truths, metrics).scores)
    assert result.narrow_range


@pytest.mark.parametrize("order", [1, -1])
def test_among_brighter_maps_bytes_of_0_and_1_are_faint(order):
    preds = [np.uint8(PRED), SCENE.saliency][::order]
    result = scored(preds, [TRUTH] * 2, stretch=False)
    expected = scored([pred / 255 for pred in preds], [TRUTH] * 2, stretch=False)
    assert result.scores == pytest.approx(expected.scores)
    assert not result.narrow_range


@pytest.mark.parametrize(("dtype", "void"), [("u1", 255), ("i8", 255), ("f4", 255), ("u2", 65535)])
@pytest.mark.parametrize("label", [1, 15])
def test_truth_with_a_class_and_void_is_refused(dtype, void, label):
    truth = (label * TRUTH).astype(dtype)
    truth[0] = void
    with pytest.raises(ValueError, match=f"`truth == {label}`"):
        scored([PRED], [truth])
    assert scored([truth == label], [truth == label]).mae == 0


@pytest.mark.parametrize("at", [0, -1])
def test_a_1_on_a_soft_edge_is_background(at):
    truth = np.uint8(255) * TRUTH
    truth[0, 5], truth[at, 0] = 1, 2
    assert scored([truth > 128], [truth]).mae == 0
    truth[:3], truth[at, 0] = 9, 200
    assert scored([truth > 128], [truth]).mae == 0
