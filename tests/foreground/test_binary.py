import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import regionkit as rk
from regionkit.reference import foreground as reference

rng = np.random.default_rng(0)
PRED, TRUTH = rng.random((2, 37, 53)) > 0.6
EXPECTED = pytest.approx(reference.e_measure(PRED, TRUTH), abs=1e-12)
shares = st.sampled_from([0, 0.02, 0.5, 0.98, 1])


@given(st.integers(1, 200), st.integers(1, 200), shares, shares, st.sampled_from([1, 255]))
def test_equals_the_reference(simd_target, height, width, in_pred, in_truth, level):
    pred, truth = np.random.default_rng(height).random((2, height, width))
    pred, truth = pred < in_pred, truth < in_truth
    found = rk.e_measure(pred * np.uint8(level), truth)
    assert found == pytest.approx(reference.e_measure(pred, truth), abs=1e-12)


def test_equals_the_authors_code(real_data):
    for case in json.loads((real_data / "foreground/e_measure_octave.json").read_text())["cases"]:
        pred, truth = (np.array([list(map(int, row)) for row in case[k]]) for k in ("fm", "gt"))
        if truth.size > 1:
            assert rk.e_measure(pred, truth) == pytest.approx(case["score"], abs=1e-12)


def test_the_divisor_is_that_of_published_tables_unless_asked():
    square = np.eye(4, dtype=bool)
    assert rk.e_measure(square, square) == pytest.approx(16 / 15)
    assert rk.e_measure(square, square, e_divisor="n") == pytest.approx(1)
    assert rk.e_measure([[1]], [[1]]) == 1


@pytest.mark.parametrize("dtype", ["u1", "i2", ">u2", "i4", ">i8", "u8", "f2", "f4", ">f8", "g"])
@pytest.mark.parametrize("level", [1, 255])
def test_any_dtype(simd_target, dtype, level):
    assert rk.e_measure((PRED * level).astype(dtype), TRUTH.astype(np.int8)) == EXPECTED


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8", "f4", "f8"])
def test_one_pixel_counts_wherever_it_is(simd_target, dtype):
    for row in np.eye(130, dtype=dtype):
        assert rk.e_measure([row], [row]) == pytest.approx(130 / 129)
        with pytest.raises(ValueError, match="pred must be binary"):
            rk.e_measure([2 * row], [row])


def test_negative_zero_is_background(simd_target):
    assert rk.e_measure(np.where(PRED, 1, -0.0), TRUTH) == EXPECTED


@pytest.mark.parametrize("level", [-1.0, 2, 0.5, np.nan])
def test_two_values_must_be_the_usual_ones(simd_target, level):
    with pytest.raises(ValueError, match="pred must be binary"):
        rk.e_measure(np.where(PRED, level, 0), TRUTH)


def test_any_layout():
    unaligned = np.frombuffer(b"x" + PRED.astype(float).tobytes(), offset=1).reshape(PRED.shape)
    assert rk.e_measure(unaligned, TRUTH.tolist()) == EXPECTED
    assert rk.e_measure(np.asfortranarray(PRED), TRUTH) == EXPECTED
    assert rk.e_measure(PRED[::-1, ::-1], TRUTH[::-1, ::-1]) == EXPECTED
    assert rk.e_measure(Image.fromarray(PRED), np.dstack([TRUTH] * 3)) == EXPECTED


@pytest.mark.parametrize(
    "invalid", [np.uint8(2), np.uint8(255), np.int8(-1), np.int16(257), 2**32, 0.5, np.nan, np.inf]
)
@pytest.mark.parametrize("at", [0, 1000, -1])
def test_a_soft_map_points_to_the_meter(simd_target, invalid, at):
    soft = PRED.astype(np.asarray(invalid).dtype)
    soft.flat[at] = invalid
    with pytest.raises(ValueError, match=r"pred must be binary.*ForegroundMeter"):
        rk.e_measure(soft, TRUTH)
    with pytest.raises(ValueError, match="truth must be binary"):
        rk.e_measure(TRUTH, soft)


@pytest.mark.parametrize(
    ("pred", "truth", "message"),
    [
        (PRED, TRUTH.T, "shape"),
        (PRED[:0], TRUTH[:0], "empty"),
        (PRED[0], TRUTH[0], r"must be \(H, W\)"),
        ([PRED, PRED], [TRUTH, TRUTH], "one map, not 2"),
    ],
)
def test_bad_shapes(pred, truth, message):
    with pytest.raises(ValueError, match=message):
        rk.e_measure(pred, truth)
