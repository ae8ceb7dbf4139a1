import inspect

import numpy as np
import pytest

from regionkit.datasets.synthetic import make_scene
from regionkit.dropin.skimage import felzenszwalb
from regionkit.io.images import read_photo

peer = pytest.importorskip("skimage.segmentation")
PHOTO = make_scene(90, 120).photo


def assert_same(image, *arguments, **keywords):
    ours, theirs = (f(image, *arguments, **keywords) for f in (felzenszwalb, peer.felzenszwalb))
    assert theirs.max() > 1
    assert ours.dtype == theirs.dtype
    assert np.array_equal(ours, theirs)


def test_the_signature_is_the_peers():
    ours, theirs = (
        inspect.signature(f).parameters.values() for f in (felzenszwalb, peer.felzenszwalb)
    )
    assert [(p.name, p.kind, p.default) for p in ours] == [
        (p.name, p.kind, p.default) for p in theirs
    ]


@pytest.mark.parametrize("arguments", [(), (100,), (30.5, 0.5), (200, 2, 5), (100, 0.3, 0)])
def test_settings(arguments):
    assert_same(PHOTO, *arguments)


IMAGES = {
    "grey": PHOTO[..., 0],
    "two channels": PHOTO[..., :2],
    "one row": PHOTO.ravel()[:999],
    "uint16": PHOTO * np.uint16(200),
    "dark uint16": PHOTO * np.uint16(16),
    "uint32": PHOTO * np.uint32(2**24),
    "int8": PHOTO.view(np.int8),
    "int16": PHOTO * np.int16(100) - 9000,
    "float32": PHOTO / np.float32(255),
    "floats of any range": PHOTO - 100.0,
}


@pytest.mark.parametrize("kind", IMAGES)
def test_types_and_units(kind):
    assert_same(IMAGES[kind], scale=50)


def test_channel_axis():
    assert_same(PHOTO[..., 0], channel_axis=None)
    for axis in 0, 1, 2, -3:
        assert_same(np.moveaxis(PHOTO, 2, axis), channel_axis=axis)
    for image, axis in (PHOTO, None), (PHOTO[..., 0], 0):
        with pytest.raises(ValueError, match="channel_axis"):
            felzenszwalb(image, channel_axis=axis)


def test_int64_bytes_are_not_one_segment():
    assert np.array_equal(felzenszwalb(PHOTO.astype(np.int64)), peer.felzenszwalb(PHOTO))


@pytest.mark.parametrize(("value", "message"), [(np.nan, "NaN"), (1e200, "too large")])
def test_unusable_floats_are_refused(value, message):
    with pytest.raises(ValueError, match=message):
        felzenszwalb(np.where(PHOTO > 200, value, 0))


def test_the_documented_example():
    assert_same(pytest.importorskip("skimage.data").coffee(), scale=3.0, sigma=0.95, min_size=5)


def test_real_photos(real_data):
    for path in sorted(real_data.glob("photos/voc/JPEGImages/*"))[::20]:
        assert_same(read_photo(path), 100, 0.8, 50)
