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
        else lambda image: rk.selective_search(image).boxes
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


def test_12_bits_in_uint16_span_the_whole_range(run):
    twelve_bits = np.rint(PHOTO * (4095 / 255)).astype(np.uint16)
    assert np.array_equal(run(twelve_bits), run(twelve_bits / 4095))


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
        (PHOTO.astype(float), "floats run from 0 to 1"),
        (PHOTO / 128 - 1, "floats run from 0 to 1"),
        (np.full((5, 5), 1e300), "floats run from 0 to 1"),
        (np.full((5, 5), 256), "run from 0 to 255"),
        (np.full((5, 5), -1, np.int8), "run from 0 to 255"),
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
