import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.reference import segmentation as reference

PHOTO = make_scene(40, 50).photo
VALID = np.add.outer(np.arange(40), np.arange(50)) % 37 > 8


@pytest.mark.parametrize(("connectivity", "convention"), [(8, "skimage"), (4, "opencv")])
@pytest.mark.parametrize("share", [0.1, 0.6, 0.97])
def test_labels_equal_the_references(connectivity, convention, share):
    rng = np.random.default_rng(0)
    image, mask = rng.integers(0, 256, (21, 26, 3), np.uint8), rng.random((21, 26)) < share
    options = {"k": 60, "min_size": 6, "connectivity": connectivity, "convention": convention}
    labels = rk.felzenszwalb(image, mask=mask, **options)
    assert np.array_equal(labels, reference.felzenszwalb(image, mask=mask, **options))
    assert np.array_equal(labels < 0, ~mask)


@pytest.mark.parametrize("fill", [np.nan, np.inf, -9999, 1e30])
def test_what_is_masked_changes_nothing(fill):
    counts = PHOTO * 16.0
    expected = rk.felzenszwalb(counts, mask=VALID)
    counts[~VALID] = fill
    assert np.array_equal(rk.felzenszwalb(counts, mask=VALID), expected)


def test_no_rim_forms_along_the_mask():
    flat = np.full(VALID.shape, 200, np.uint8)
    assert rk.felzenszwalb(flat, 1, 2, 0, mask=VALID).max() + 1 == 3  # the mask's three stripes


def test_any_form_of_mask():
    expected = rk.felzenszwalb(PHOTO, mask=VALID)
    for form in (
        VALID * np.uint8(255),
        VALID * 1.0,
        np.asfortranarray(VALID),
        Image.fromarray(VALID),
    ):
        assert np.array_equal(rk.felzenszwalb(PHOTO, mask=form), expected)
    assert np.array_equal(rk.felzenszwalb(PHOTO, mask=VALID | True), rk.felzenszwalb(PHOTO))
    assert (rk.felzenszwalb(PHOTO * np.nan, mask=VALID & False) == -1).all()


@pytest.mark.parametrize("mask", [VALID.T, PHOTO[..., 0], np.where(VALID, 1, np.nan), VALID - 1])
def test_a_bad_mask_is_named(mask):
    with pytest.raises(ValueError, match=r"^mask"):
        rk.felzenszwalb(PHOTO, mask=mask)


def test_the_command_takes_a_mask(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(PHOTO).save("a.png")
    Image.fromarray(VALID).save("valid.png")
    for out in "a.npy", "a.npy", "picture.png":
        command("segment", "a.png", "--mask", "valid.png", "--out", out)
    assert np.array_equal(np.load("a.npy"), rk.felzenszwalb(PHOTO, mask=VALID))
