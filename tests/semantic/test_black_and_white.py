"""What 255 means must be the same through the functions, the meter and the folder run."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import regionkit as rk
from regionkit.reference import semantic as reference

TRUTH = np.stack([np.tri(20, 24, k, np.uint8) for k in (-30, -3, 0, 5, 30)])
PRED = np.roll(TRUTH, 2, 2)
EXTRAS = {"per_image": True, "boundary": True}


def metered(pred, truth, classes=2, **options):
    meter = rk.SemanticMeter(classes, **options)
    meter.update(pred, truth)
    return meter.result()


def image_by_image(pred, truth, classes=2, **options):
    meters = [rk.SemanticMeter(classes, **options) for _ in truth]
    for meter, *pair in zip(meters, pred, truth, strict=True):
        meter.update(*pair)
    return copy.deepcopy(sum(meters)).result()


@pytest.fixture(params=["batch", "merged", "folder"])
def score(request, tmp_path):
    def from_files(pred, truth, classes=2, **options):
        for side, images in ("pred", pred), ("truth", truth):
            (tmp_path / side).mkdir(exist_ok=True)
            for number, image in enumerate(images):
                Image.fromarray(image).save(tmp_path / side / f"{number}.png")
        return rk.evaluate_semantic(tmp_path / "pred", tmp_path / "truth", classes, **options)

    return {"batch": metered, "merged": image_by_image, "folder": from_files}[request.param]


@pytest.mark.parametrize("options", [{}, EXTRAS])
@pytest.mark.parametrize(
    ("pred_white", "true_white", "sides"),
    [
        (255, 255, ("truth", "pred")),
        (1, 255, ("truth",)),
        (255, 1, ("pred",)),
        (0, 255, ("truth",)),
    ],
)
def test_a_side_of_0_and_255_is_scored(score, options, pred_white, true_white, sides):
    result = score(PRED * pred_white, TRUTH * true_white, **options)
    expected = score(PRED * (pred_white > 0), TRUTH, **options)
    assert np.array_equal(
        result.confusion, reference.confusion_matrix(PRED * (pred_white > 0), TRUTH, 2)
    )
    for name in "miou", "miou_i", "miou_c", "mean_boundary_iou", "void_pixels":
        assert getattr(result, name) == getattr(expected, name)
    assert result.black_and_white == sides
    assert "255 was read as class 1" in str(result)


@pytest.mark.parametrize("options", [{}, EXTRAS])
@pytest.mark.parametrize("order", [1, -1])
def test_an_image_with_both_1_and_255_shows_that_255_is_void(score, options, order):
    padded = TRUTH[:3].copy()
    padded[:2, 0] = 255  # the first image is only background and padding
    pair = PRED[:3][::order], padded[::order]
    result = score(*pair, **options)
    assert result == score(*pair, ignore_index=255, **options)
    assert result.miou == rk.mean_iou(*pair, 2) == pytest.approx(reference.mean_iou(*pair, 2))
    assert result.void_pixels == 48


@pytest.mark.parametrize("options", [{}, EXTRAS])
@pytest.mark.parametrize("side", ["pred", "truth"])
def test_a_mix_of_both_kinds_is_refused(score, options, side):
    masks = {"pred": PRED.copy(), "truth": TRUTH.copy()}
    masks[side][2] *= 255
    with pytest.raises(ValueError, match=f"{side} mixes .*--{side}-map 255:1.*--ignore-index 255"):
        score(**masks, **options)
    assert score(**masks, **{f"{side}_map": {255: 1}}).miou == rk.mean_iou(PRED, TRUTH, 2)
    as_void = reference.mean_iou(masks["pred"], masks["truth"], 2)
    assert score(**masks, ignore_index=255).miou == pytest.approx(as_void)
    for given_as in np.array, list:
        with pytest.raises(ValueError, match=f"{side} mixes"):
            rk.mean_iou(given_as(masks["pred"]), given_as(masks["truth"]), 2)


@pytest.mark.parametrize("classes", [3, 21])
def test_more_classes_than_two_are_refused(score, classes):
    with pytest.raises(ValueError, match=r"truth holds only 0 and 255.*--truth-map 255:1"):
        score(0 * PRED, 255 * TRUTH, classes)
    with pytest.raises(ValueError, match="pred holds only 0 and 255"):
        score(255 * PRED, TRUTH, classes)
    assert score(PRED, 255 * TRUTH, classes, truth_map={255: 1}).miou == rk.mean_iou(PRED, TRUTH, 2)
    assert score(0 * PRED, 255 * TRUTH, classes, ignore_index=255).miou == 1


def test_a_map_that_does_not_speak_of_255_settles_nothing(score):
    with pytest.raises(ValueError, match="truth holds 255 but never 1"):
        score(0 * PRED, 255 * TRUTH, truth_map={2: 0})
    with pytest.raises(ValueError, match="truth holds 255 but never 1"):
        score(0 * PRED, 255 * TRUTH, truth_map={128: None})
    assert score(0 * PRED, 255 * TRUTH, truth_map={255: None}).miou == 1


def test_one_class_is_refused(score):
    for scoring in score, rk.mean_iou:
        with pytest.raises(ValueError, match="num_classes=2"):
            scoring(0 * PRED, 0 * TRUTH, 1)
    assert score(PRED, 255 * TRUTH, 2, exclude=[0]).miou == metered(PRED, TRUTH).iou[1]


@pytest.mark.parametrize("function", [rk.mean_iou, rk.confusion_matrix])
@pytest.mark.parametrize("classes", [2, 3])
def test_one_call_cannot_tell_white_from_padding(function, classes):
    one_pixel = np.pad([[255]], 9)
    for pred, truth in (0 * one_pixel, one_pixel), (one_pixel, one_pixel > 0):
        with pytest.raises(ValueError, match=r"mask > 0.* ignore_index=255"):
            function(pred, truth, classes)
    with pytest.raises(ValueError, match="mask > 0"):
        function(np.eye(classes)[0 * one_pixel], one_pixel, classes, class_axis=-1)
    assert rk.mean_iou(one_pixel > 0, one_pixel > 0, classes) == 1
    assert rk.mean_iou(0 * one_pixel, one_pixel, classes, ignore_index=255) == 1


@given(
    seed=st.integers(0, 1000), dtype=st.sampled_from(["u1", "i8"]), length=st.sampled_from([1, 50])
)
def test_white_is_counted_exactly(simd_target, seed, dtype, length):
    pred, truth = (
        np.random.default_rng(seed).integers(2, size=(2, 5000 // length)).repeat(length, 1)
    )
    result = metered((255 * pred).astype(dtype), (255 * truth).astype(dtype))
    assert np.array_equal(result.confusion, reference.confusion_matrix(pred, truth, 2))


def test_a_later_image_may_still_show_that_255_is_void():
    meter = rk.SemanticMeter(2)
    meter.update([0, 0], [0, 255])
    assert meter.result().miou == 0.25
    meter.update([1, 1], [1, 255])
    assert meter.result().miou == 1


def test_meters_that_read_255_differently_do_not_merge():
    with pytest.raises(ValueError, match="differ in ignore_index"):
        rk.SemanticMeter(2) + rk.SemanticMeter(2, ignore_index=255)
