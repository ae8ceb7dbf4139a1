import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regionkit.reference import semantic as reference
from regionkit.semantic.boundary import boundary_counts


def blocky(rng, shape, values):
    grain = rng.integers(1, 40)
    coarse = rng.choice(values, [size // grain + 1 for size in shape])
    return coarse.repeat(grain, 0).repeat(grain, 1)[: shape[0], : shape[1]]


@given(
    shape=st.tuples(st.integers(1, 90), st.integers(1, 150)),
    ratio=st.sampled_from([0, 0.02, 0.05, 0.3, 1]),
    dtype=st.sampled_from(["u1", "i2", ">u4", "i8"]),
    void=st.sampled_from([255, 0]),
    seed=st.integers(0, 1000),
)
def test_equals_the_reference(simd_target, shape, ratio, dtype, void, seed):
    rng = np.random.default_rng(seed)
    pred, truth = (blocky(rng, shape, [0, 1, 1, 1, 2, void]).astype(dtype) for _ in range(2))
    counts = boundary_counts(pred, truth, 3, ignore_index=void, ratio=ratio)
    assert np.array_equal(counts, reference.boundary_counts(pred, truth, 3, void, ratio))


def test_a_run_may_span_blocks(simd_target):
    truth = np.zeros((30, 9000), bool)
    truth[2:, 4000:8500] = True
    pred = np.roll(truth, 3, 1)
    expected = reference.boundary_counts(pred, truth, 2, ratio=0.001)
    assert np.array_equal(boundary_counts(pred, truth, 2, ratio=0.001), expected)


def test_a_square_worked_out_by_hand():
    truth = np.zeros((9, 9), np.uint8)
    truth[2:7, 2:7] = 1
    intersection, union = boundary_counts(np.roll(truth, 1, 1), truth, 2)
    assert (intersection[1], union[1]) == (8, 24)


def test_bad_input_is_named():
    masks = np.full((40, 40), 7)
    with pytest.raises(ValueError, match="truth holds 7"):
        boundary_counts(masks * 0, masks, 3)
    with pytest.raises(ValueError, match=r"\(H, W\) masks"):
        boundary_counts(masks[None], masks[None], 8)
