import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.io.images import read_photo

PHOTO = "photos/scene0.jpg"


@pytest.fixture(autouse=True)
def _in_samples(samples, monkeypatch):
    monkeypatch.chdir(samples)


@pytest.mark.parametrize("out", ["a.npy", "a.png --labels", "a.tif --labels"])
def test_labels_are_those_of_the_function(command, out):
    options = "--k 1 --sigma 0.5 --min-size 2 --connectivity 4"
    result = command.json("segment", PHOTO, *f"{options} --out {out}".split())
    expected = rk.felzenszwalb(read_photo(PHOTO), k=1, sigma=0.5, min_size=2, connectivity=4)
    assert result["num_segments"] == len(np.unique(expected)) > 256
    if out == "a.npy":
        np.testing.assert_array_equal(np.load(out), expected)
    else:
        with Image.open(result["out"]) as labels:
            np.testing.assert_array_equal(labels, expected)


def test_an_image_file_gets_a_picture(command):
    assert "Segments" in command("segment", PHOTO, "--out", "a.png")
    assert read_photo("a.png").shape == (120, 160, 3)


def test_the_photo_is_not_overwritten_and_labels_are_not_blurred(command):
    assert "also an input" in command.error("segment", PHOTO, "--out", PHOTO)
    assert "labels need" in command.error("segment", PHOTO, "--out", "a.jpg", "--labels")
