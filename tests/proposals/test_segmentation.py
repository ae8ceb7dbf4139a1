import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.reference import segmentation as reference

PHOTO = make_scene(60, 80).photo
SHAPES = st.tuples(st.integers(1, 24), st.integers(1, 40), st.integers(1, 5))
SETTINGS = {
    "k": st.sampled_from([0, 1, 30, 100, 1000.5]),
    "min_size": st.integers(0, 30),
    "connectivity": st.sampled_from([4, 8]),
    "convention": st.sampled_from(["skimage", "opencv"]),
}


@given(
    shape=SHAPES,
    seed=st.integers(0, 99),
    sigma=st.sampled_from([0.1, 0.5, 0.8, 1.3, 7]),
    settings=st.fixed_dictionaries(SETTINGS),
)
def test_equals_the_reference(simd_target, shape, seed, sigma, settings):
    image = np.random.default_rng(seed).integers(0, 256, shape, np.uint8)
    expected = reference.felzenszwalb(image, sigma=sigma, **settings)
    assert np.array_equal(rk.felzenszwalb(image, sigma=sigma, **settings), expected)


@given(shape=SHAPES, seed=st.integers(0, 99), settings=st.fixed_dictionaries(SETTINGS))
def test_ties_go_as_in_the_reference(simd_target, shape, seed, settings):
    image = 15 * np.random.default_rng(seed).integers(0, 3, shape, np.uint8)
    expected = reference.felzenszwalb(image, sigma=0, **settings)
    assert np.array_equal(rk.felzenszwalb(image, sigma=0, **settings), expected)


@pytest.mark.parametrize("shape", [(500, 1, 1), (353, 2, 3), (177, 5, 2), (3, 150, 7)])
@pytest.mark.parametrize("convention", ["skimage", "opencv"])
def test_long_thin_images_equal_the_reference(simd_target, shape, convention):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    expected = reference.felzenszwalb(image, 20, min_size=2, convention=convention)
    assert expected.max() > 10
    assert np.array_equal(rk.felzenszwalb(image, 20, min_size=2, convention=convention), expected)


@pytest.mark.parametrize(("min_size", "regions"), [(32, 2), (33, 1)])
def test_two_regions_are_found_if_they_just_fit(min_size, regions):
    assert rk.felzenszwalb(np.indices((8, 8))[1] > 3, 1, 0, min_size).max() + 1 == regions


def test_many_close_weights_are_sorted_as_in_the_reference(simd_target):
    checks = np.indices((70, 90)).sum(axis=0) % 2
    image = 0.4 * checks + np.random.default_rng(0).random(checks.shape) / 200
    expected = reference.felzenszwalb(255 * image, 1, 0, 9, 4)
    assert expected.max() > 100
    assert np.array_equal(rk.felzenszwalb(image, 1, 0, 9, 4), expected)


def test_a_large_image_is_segmented_as_its_parts_are():
    # It takes other paths through the sort and the merging. Black gaps keep the parts apart.
    part = np.random.default_rng(0).integers(200, 256, (100, 120, 3), np.uint8)
    whole = np.tile(np.pad(part, [(0, 9), (0, 9), (0, 0)]), (7, 7, 1))
    last = rk.felzenszwalb(whole, 30, 0, 8)[-109:-9, -129:-9]
    expected = reference.felzenszwalb(part, 30, 0, 8)
    assert expected.max() > 100
    assert np.array_equal(np.unique(last, return_inverse=True)[1], expected)


def test_labels_are_int32_in_raster_order():
    labels = rk.felzenszwalb(PHOTO)
    numbers, firsts = np.unique(labels, return_index=True)
    assert (labels.dtype, labels.shape) == (np.int32, (60, 80))
    assert numbers.tolist() == list(range(len(numbers)))
    assert (np.diff(firsts) > 0).all()


@pytest.mark.parametrize("min_size", [2, 50, 700, 10**30])
@pytest.mark.parametrize("connectivity", [4, 8])
def test_min_size_is_honoured(min_size, connectivity):
    labels = rk.felzenszwalb(PHOTO, 1, min_size=min_size, connectivity=connectivity)
    assert np.bincount(labels.ravel()).min() >= min(min_size, labels.size)


@pytest.mark.parametrize("shape", [(1, 1), (1, 200_000), (200_000, 1), (300, 400, 3)])
def test_a_flat_image_is_one_region(shape):
    assert not rk.felzenszwalb(np.full(shape, 77, np.uint8)).any()


def test_a_very_wide_image():
    stripes = np.tile(np.repeat(np.uint8([0, 200]), 100), (2, 400))
    assert np.array_equal(rk.felzenszwalb(stripes, sigma=0)[1], np.arange(80_000) // 100)


@pytest.mark.parametrize("shape", [(3, 60, 80), (3, 32, 32), (1, 28, 28)])
def test_channels_first_is_refused(shape):
    with pytest.raises(ValueError, match="channels must come last"):
        rk.felzenszwalb(np.zeros(shape))


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("k", -1, ValueError),
        ("k", np.nan, ValueError),
        ("k", 1e300, ValueError),
        ("k", "100", TypeError),
        ("k", [100], TypeError),
        ("sigma", -0.1, ValueError),
        ("sigma", 1e9, ValueError),
        ("min_size", -1, ValueError),
        ("min_size", 2.5, TypeError),
        ("min_size", 50.0, TypeError),
        ("connectivity", 6, ValueError),
        ("convention", "matlab", ValueError),
    ],
)
def test_a_bad_setting_is_named(name, value, error):
    rk.felzenszwalb(PHOTO)  # equal settings of another type must not pass for these
    with pytest.raises(error, match=f"^{name} must"):
        rk.felzenszwalb(PHOTO, **{name: value})
