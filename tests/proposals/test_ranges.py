"""The range that an image gets when none is stated."""

import numpy as np
import pytest

import regionkit as rk
from regionkit.proposals.ranges import scaled


def ramp(low, high, dtype):
    return np.linspace(low, high, 100 * 120).reshape(100, 120, 1).astype(dtype)


RANGES = [
    (ramp(0, 90, "u2"), (0, 255)),
    (ramp(0, 255, "i8"), (0, 255)),
    (ramp(64, 1000, "u2"), (0, 1023)),
    (ramp(1500, 3500, "u2"), (0, 4095)),
    (ramp(0, 4095, "u2"), (0, 4095)),
    (ramp(0, 16383, "i4"), (0, 16383)),
    (ramp(0, 0.1, "f8"), (0, 1)),
    (ramp(-0.2, 1.2, "f4"), (0, 1)),
    (ramp(0, 30, "f2"), (0, 32)),
    (ramp(0, 255, "f4"), (0, 255)),
    (ramp(-1100, 3000, "i2").clip(-1024), (-1024, 3071)),
    (ramp(-1.1, 1, "f8").clip(-1), (-1, 1)),
]


@pytest.mark.parametrize(("image", "expected"), RANGES)
def test_the_fewest_bits_that_hold_an_image(image, expected):
    assert scaled(image)[2] == expected


@pytest.mark.parametrize(("image", "expected"), RANGES)
def test_no_value_of_one_pixel_changes_them(image, expected):
    limits = (np.finfo if image.dtype.kind == "f" else np.iinfo)(image.dtype)
    for value in limits.min, 0, 2, 256, 4096, limits.max:
        spotted = image.copy()
        spotted[50, 60] = value
        assert scaled(spotted)[2] == expected


def test_no_number_of_pixels_tips_the_range_over_a_step():
    image = ramp(0, 4000, "u2")
    for count in range(100):
        image[0, :count] = 4096
        assert 4095 <= scaled(image)[2][1] <= 4105


@pytest.mark.parametrize(
    "image",
    [
        ramp(29000, 30000, "u2"),
        ramp(280, 281, "f4"),
        ramp(-30, -5, "f4"),
        ramp(1e9, 1e9 + 99, "u4"),
    ],
)
def test_values_far_from_zero_keep_their_contrast(image):
    pixels, white, _ = scaled(image)
    assert 0.25 < np.ptp(pixels) / white < 1.1


@pytest.mark.parametrize("value", [-1, 256, 2**62, 1e300, -3.5])
def test_a_flat_image_of_any_value_is_one_region(value):
    assert not rk.felzenszwalb(np.full((20, 20), value)).any()


def test_the_search_says_which_range_it_took():
    assert rk.selective_search(ramp(0, 4000, "u2"), "single").value_range == (0, 4095)


@pytest.mark.parametrize("value", [0, 0.01, 1, 50, -50])
@pytest.mark.parametrize("empty_rows", [0, 90])
def test_one_pixel_does_not_save_floats_that_are_all_black(value, empty_rows):
    image = ramp(0, 0.0026, "f4")
    image[100 - empty_rows :] = 0
    image[50, 60] = value
    with pytest.raises(ValueError, match=r"all black in 0\.\.1: give value_range"):
        scaled(image)


@pytest.mark.parametrize("rim", [0, 0.001])
@pytest.mark.parametrize("value", [0.5, 1, 50])
def test_bright_spots_on_zeros_are_an_image(rim, value):
    image = np.zeros((100, 120, 1), "f4")
    for at in 10, 40, 70:
        image[at - 2 : at + 3, at - 2 : at + 3] = rim
        image[at, at] = value
    assert scaled(image)[2] == (0, 1)
