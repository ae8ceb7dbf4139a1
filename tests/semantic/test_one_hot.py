import numpy as np
import pytest

from regionkit import _core


def areas(pred, truth):
    counts = np.zeros((3, len(pred), pred.shape[2]), np.int64)
    return counts if _core.one_hot.add_areas(pred, truth, counts) else None


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int32, np.int64])
@pytest.mark.parametrize(
    "shape", [(2, 70_001, 1), (2, 3_301, 21), (1, 300, 256), (2, 260, 300), (3, 1, 5), (2, 0, 3)]
)
def test_areas_equal_plain_sums(simd_target, dtype, shape):
    rng = np.random.default_rng(0)
    pred, truth = (rng.random(shape) < 0.5).astype(dtype), np.ones(shape, dtype)
    truth[1:] = rng.random(truth[1:].shape) < 0.5  # the first block is full, to overflow a lane
    expected = [side.sum(1) for side in (pred & truth, pred, truth)]
    assert np.array_equal(areas(pred, truth), expected)


@pytest.mark.parametrize("value", [2, -1, 256, 2**62])
def test_other_values_are_noticed(simd_target, value):
    zeros = np.zeros((2, 999, 3), np.int64)
    odd = zeros.copy()
    odd[-1, -1, -1] = value
    assert areas(odd, zeros) is None
    assert areas(zeros, odd) is None
