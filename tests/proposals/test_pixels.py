"""Both public functions read an image in the same way."""

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.datasets.synthetic import make_scene

PHOTO = make_scene(48, 64).photo
PHOTO.flags.writeable = False


@pytest.fixture(params=["segments", "boxes"])
def run(request):
    return (
        rk.felzenszwalb
        if request.param == "segments"
        else lambda image, **options: rk.selective_search(image, **options).boxes
    )


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


SAME_PHOTO = {
    "int64": PHOTO.astype(np.int64),
    "int16": PHOTO.astype(np.int16),
    "big-endian uint32": PHOTO.astype(">u4"),
    "uint16": PHOTO.astype(np.uint16) * 257,
    "8 bits in uint16": PHOTO.astype(np.uint16),
    "big-endian uint16": (PHOTO.astype(np.uint16) * 257).astype(">u2"),
    "float64": PHOTO / 255,
    "floats up to 255": PHOTO.astype(np.float32),
    "16 bits in int32": PHOTO.astype(np.int32) * 257,
    "32 bits": PHOTO.astype(np.uint32) * 0x01010101,
    "float32": (PHOTO / 255).astype(np.float32),
    "big-endian float32": (PHOTO / 255).astype(">f4"),
    "long double": PHOTO.astype(np.longdouble) / 255,
    "unaligned": unaligned(PHOTO / 255),
    "Fortran order": np.asfortranarray(PHOTO),
    "strided": PHOTO.repeat(2, axis=1)[:, ::2],
    "reversed": PHOTO[::-1].copy()[::-1],
    "list": PHOTO.tolist(),
    "Pillow": Image.fromarray(PHOTO),
}


@pytest.mark.parametrize("form", SAME_PHOTO)
def test_every_form_of_a_photo_gives_one_result(run, form):
    assert np.array_equal(run(SAME_PHOTO[form]), run(PHOTO))


@pytest.mark.parametrize("mode", ["P", "CMYK", "YCbCr", "HSV", "LAB"])
def test_a_pillow_image_is_read_as_its_colours(run, mode):
    image = Image.fromarray(PHOTO).convert(mode)
    assert np.array_equal(run(image), run(np.asarray(image.convert("RGB"))))


@pytest.mark.parametrize("white", [1023, 4095, 16383])
def test_fewer_bits_in_uint16_span_the_whole_range(run, white):
    counts = np.rint(PHOTO * (white / 255)).astype(np.uint16)
    assert np.array_equal(run(counts), run(counts / white))


@pytest.mark.parametrize(
    ("image", "value_range"),
    [
        (PHOTO.astype(np.int16) * 4 - 1000, (-1000, 20)),
        (PHOTO.astype(np.uint16) * 3, (0, 765)),
        (PHOTO / 1e6, (0, 255e-6)),
        (PHOTO * 1e30, np.array([0, 255e30])),
    ],
)
def test_a_stated_range_is_black_to_white(run, image, value_range):
    assert np.array_equal(run(image, value_range=value_range), run(PHOTO))


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
def test_a_stated_range_clips(run, dtype):
    found = run(PHOTO.astype(dtype), value_range=(0, 85))
    assert np.array_equal(found, run(PHOTO.clip(0, 85) * 3))


@pytest.mark.parametrize("fill", [np.nan, -np.inf, -9999, np.finfo("f4").min])
def test_no_data_is_refused_until_a_range_makes_it_black(run, fill):
    raster, blacked = PHOTO.astype(np.float32), PHOTO.copy()
    raster[:10], blacked[:10] = fill, 0
    with pytest.raises(ValueError, match="give value_range"):
        run(raster)
    assert np.array_equal(run(raster, value_range=(0, 255)), run(blacked))


@pytest.mark.parametrize("value_range", [5, (1,), (0, 1, 2), (3, 3), (9, 0), (0, np.nan), "ab"])
def test_a_bad_range_is_refused(run, value_range):
    with pytest.raises((TypeError, ValueError), match=r"^value_range must"):
        run(PHOTO, value_range=value_range)


@pytest.mark.parametrize(
    "shape", [(3, 16, 16), (13, 64, 64), (13, 48, 64), (200, 45, 45), (103, 120, 90), (90, 40, 60)]
)
def test_bands_first_are_refused(run, shape):
    with pytest.raises(ValueError, match="give channel_axis=0"):
        run(np.zeros(shape, np.uint8))


@pytest.mark.parametrize("shape", [(45, 45, 200), (60, 80, 31), (5, 90, 13), (160, 155, 103)])
def test_many_bands_last_are_ordinary(shape):
    assert rk.felzenszwalb(np.zeros(shape, np.uint8)).shape == shape[:2]


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_channel_axis_settles_the_layout(run, axis):
    cube = PHOTO.repeat(20, axis=2)
    expected = run(cube, channel_axis=2)
    assert np.array_equal(run(np.moveaxis(cube, -1, axis), channel_axis=axis), expected)


def test_the_search_averages_bands_into_three():
    assert rk.selective_search(PHOTO.repeat(4, axis=2)) == rk.selective_search(PHOTO)


@pytest.mark.parametrize("bands", [2, 4, 5, 13])
def test_the_search_sees_every_band(bands):
    for band in range(bands):
        image = np.zeros((48, 64, bands), np.uint8)
        image[10:30, 20:50, band] = 255
        boxes = rk.selective_search(image, "single", has_alpha=False).boxes
        assert np.abs(boxes - [20, 10, 50, 30]).max(axis=1).min() <= 2


def test_a_float_input_is_not_modified(run):
    image = (PHOTO / 240).astype(np.float32)
    before = image.copy()
    run(image)
    assert np.array_equal(image, before)


def test_true_is_white(run):
    mask = PHOTO[..., 0] > 128
    assert np.array_equal(run(Image.fromarray(mask)), run(mask * np.uint8(255)))
    assert np.array_equal(run(mask.astype(np.float16)), run(mask))


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (np.zeros((0, 5, 3), np.uint8), "not empty"),
        (np.zeros((5, 5, 0), np.uint8), "not empty"),
        (np.zeros(5, np.uint8), r"\(H, W\)"),
        (np.zeros((2, 5, 5, 3), np.uint8), r"\(H, W\)"),
        (np.where(PHOTO.max() == PHOTO, np.nan, 0.5), "NaN"),
        (np.full((5, 5), -np.inf), "infinite"),
        (PHOTO / 1e6, "all black in 0..1: give value_range"),
        (np.array([[-1e308, 1e308]]), "too far: give value_range"),
        (np.broadcast_to(0.0, (20_000, 20_000)), "the limit is 268,435,456 pixels"),
        (np.broadcast_to(0.0, (1, 2**24 + 1)), "16,777,216 on a side"),
    ],
)
def test_a_bad_image_is_refused(run, image, message):
    with pytest.raises(ValueError, match=message):
        run(image)


def test_complex_values_are_refused(run):
    with pytest.raises(TypeError, match="image must hold real numbers"):
        run(np.zeros((5, 5), complex))
