"""The cores against their definitions."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit._core import simd
from regionkit.datasets.synthetic import make_scene
from regionkit.foreground.inputs import resized
from regionkit.reference import foreground as reference
from regionkit.semantic.boundary import boundary_counts


def result_of(pred, truth, *metrics, **options):
    meter = rk.ForegroundMeter(metrics or None, **options)
    meter.update(pred, truth)
    return meter.result()


@st.composite
def pairs(draw, tallest=30, widest=140):
    """Levels from 0 to 255 and a truth, from blocks to noise."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    height, width = draw(st.integers(1, tallest)), draw(st.integers(1, widest))

    def field():
        grain = rng.choice([1, 3, 11, 70])
        coarse = rng.random((height // grain + 1, width // grain + 1))
        return coarse.repeat(grain, 0).repeat(grain, 1)[:height, :width]

    low, high = draw(st.sampled_from([(0, 255), (-500, 500), (17, 203), (90, 94)]))
    pred = (low + (high - low) * field()).clip(0, 255).astype(np.uint8)
    return pred, field() < draw(st.sampled_from([0.01, 0.3, 0.5, 0.9]))


@given(pairs(), st.sampled_from(["u1", "u2", "f8"]))
def test_the_usual_scores_equal_the_reference(pair, dtype):
    pred, truth = pair
    pred = {"u1": pred, "u2": pred * np.uint16(251), "f8": (pred / 255) ** 2}[dtype]
    unit = {"u1": 255, "u2": 65535, "f8": 1}[dtype]
    expected = pytest.approx(reference.usual_scores(pred / unit, truth), abs=1e-11)
    results = []
    for target in simd.supported_targets():  # the last is the usual one
        simd.set_active_target(target)
        results.append(result_of(pred, truth))
    assert results[0].scores == expected
    assert all(result == results[0] for result in results)  # to the last bit


@given(pairs(60, 200))
def test_float32_levels_score_as_their_bytes_do(simd_target, pair):
    pred, truth = pair
    found = result_of(pred / np.float32(255), truth, stretch=False)
    expected = result_of(pred, truth, stretch=False)
    for score in "mae", "s_measure", "weighted_f", "e_mean", "f_max":
        assert found.scores[score] == pytest.approx(expected.scores[score], abs=1e-6)
    assert found.f_curve.tolist() == expected.f_curve.tolist()


@pytest.mark.parametrize("shape", [(600, 70), (40, 700), (300, 300)])
def test_weighted_f_far_from_the_foreground(simd_target, shape):
    rng = np.random.default_rng(1)
    pred, truth = rng.random(shape), np.zeros(shape, bool)
    truth[20:24, 10:17] = truth[-1, -1] = truth[5, 33] = True
    pred *= np.where(truth, 1, 1e-4)  # so that the background's weights show in the score
    found = result_of(pred, truth, "weighted_f", stretch=False).weighted_f
    assert found == pytest.approx(reference.weighted_f(pred, truth), abs=1e-13)


@given(pairs(), st.sampled_from(["u1", "u2", "f8"]), st.booleans())
def test_mse_equals_the_reference(pair, dtype, stretch):
    levels, truth = np.maximum(pair[0], 2), pair[1]  # bytes of 0 and 1 would be a mask
    pred = {"u1": levels, "u2": levels * np.uint16(257), "f8": levels / 255}[dtype]
    expected = reference.mse(reference.stretched(levels / 255) if stretch else levels / 255, truth)
    assert result_of(pred, truth, "mse", stretch=stretch).mse == pytest.approx(expected, abs=1e-12)


@given(pairs(40, 1700))
def test_mba_equals_the_reference(simd_target, pair):
    pred, truth = pair
    expected = reference.mean_boundary_accuracy(pred > 128, truth)
    assert result_of(pred, truth, "mba").mba == pytest.approx(expected, abs=1e-14, nan_ok=True)


def test_mba_uses_the_elements_of_opencv():
    cv2 = pytest.importorskip("cv2")
    scene = make_scene(150, 2900)
    right = (scene.saliency > 128) == (scene.foreground > 128)
    accuracies = []
    for radius in 1, 2, 4, 6, 8:
        element = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
        accuracies.append(
            right[cv2.morphologyEx(scene.foreground, cv2.MORPH_GRADIENT, element) > 0]
        )
    expected = np.mean([band.mean() for band in accuracies])
    assert result_of(scene.saliency, scene.foreground, "mba").mba == pytest.approx(expected)


def test_boundary_scores_leave_out_images_that_have_none():
    scene = make_scene(60, 80)
    pred, truth, black = scene.saliency, scene.foreground, np.zeros((60, 80), np.uint8)
    alone = result_of(pred, truth, "mba", "boundary_iou")
    assert result_of([pred, black], [truth, black], "mba", "boundary_iou").scores == alone.scores
    shared, either = boundary_counts(pred > 128, truth > 128, 2)[:, 1]
    assert alone.boundary_iou == pytest.approx(shared / either)
    assert result_of(black, black, "mba").to_dict()["mba"] is None


def test_count_scores_of_a_worked_example():
    pred = np.repeat([True, True, False, False], [40, 10, 930, 20])[None]
    truth = np.repeat([True, False, False, True], [40, 10, 930, 20])[None]
    scores = result_of(pred, truth, "all").scores
    expected = {
        "kappa": 0.7115384615,
        "precision": 0.8,
        "recall": 2 / 3,
        "iou": 4 / 7,
        "dice": 8 / 11,
        "specificity": 93 / 94,
        "fpr": 1 / 94,
        "accuracy": 0.97,
        "ber": 1 - (2 / 3 + 93 / 94) / 2,
        "f_of_means": 1.3 * 0.8 * (2 / 3) / (0.3 * 0.8 + 2 / 3),
    }
    for metric, value in expected.items():
        best = "min" if metric in ("fpr", "ber") else "max"
        assert scores[f"{metric}_half"] == scores[f"{metric}_adaptive"] == pytest.approx(value)
        assert scores[f"{metric}_{best}"] == pytest.approx(1 if metric == "recall" else value)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (8, 64)])
@pytest.mark.parametrize("pred", [0, 77, 255, "ramp"])
@pytest.mark.parametrize("truth", ["empty", "full", "last pixel"])
def test_extreme_maps_give_finite_scores(shape, pred, truth):
    places = np.arange(math.prod(shape)).reshape(shape)
    pred = places.astype(np.uint8) if pred == "ramp" else np.full(shape, pred, np.uint8)
    truth = {"empty": places < 0, "full": places >= 0, "last pixel": places == places.max()}[truth]
    scores = result_of(pred, truth, "usual", "iou", "kappa", "ber", "f_of_means").scores
    assert np.isfinite(list(scores.values())).all()
    assert scores["s_measure"] == pytest.approx(
        reference.s_measure(reference.stretched(pred / 255), truth)
    )


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4", "?"])
def test_an_all_black_prediction_has_no_foreground(dtype):
    result = result_of(np.zeros((4, 4), dtype), np.eye(4))
    assert result.f_adaptive == 0
    assert result.e_adaptive == rk.e_measure(np.zeros((4, 4)), np.eye(4))


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4", "f8"])
def test_one_pixel_sets_the_range_wherever_it_is(simd_target, dtype):
    maps = np.eye(130, dtype=bool)[:, None]
    for truths in maps, ~maps:
        preds = (truths / 4 + 0.5 if dtype[0] == "f" else truths + 50).astype(dtype)
        assert result_of(preds, truths, "mae").mae == 0


def test_curves_run_from_threshold_0_to_255():
    result = result_of(np.uint8([[0, 100, 255]]), [[0, 1, 1]])
    assert result.recall_curve.tolist() == [1] * 101 + [0.5] * 155
    assert result.precision_curve.tolist() == [2 / 3] + [1] * 255


@given(pairs(), st.integers(1, 90), st.integers(1, 300))
def test_resizing_equals_opencv(pair, height, width):
    cv2 = pytest.importorskip("cv2")
    pred = np.maximum(pair[0], 2)
    assert np.array_equal(resized(pred, height, width), cv2.resize(pred, (width, height)))
    expected = cv2.resize(pred / 255, (width, height))
    assert np.allclose(resized(pred / 255, height, width), expected, rtol=0, atol=1e-4)
