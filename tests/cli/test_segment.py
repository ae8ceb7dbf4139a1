from pathlib import Path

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
    assert "end in .npy or .png or .tif" in command.error(
        "segment", PHOTO, "--out", "a.jpg", "--labels"
    )


@pytest.mark.parametrize("out", ["b.jpg", "b.png", "b.bmp", "b.png --labels", "b.tif --labels"])
def test_another_image_is_not_overwritten(command, out):
    path = Path(out.split()[0])
    Image.fromarray(read_photo("photos/scene1.jpg")).save(path)
    before = path.read_bytes()
    assert "is not a segmentation" in command.error("segment", PHOTO, "--out", *out.split())
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "array",
    [np.eye(3), np.arange(4, dtype="i4"), np.int32([[0, 5]]), np.int32([[1, 0]]), np.array([{}])],
)
def test_another_array_is_not_overwritten(command, array):
    np.save("b.npy", array)
    before = Path("b.npy").read_bytes()
    assert "is not a segmentation" in command.error("segment", PHOTO, "--out", "b.npy")
    assert Path("b.npy").read_bytes() == before


@pytest.mark.parametrize(
    "out", ["npy", "png", "jpg", "tif", "gif", "webp", "jp2", "png --labels", "tif --labels"]
)
def test_an_earlier_segmentation_is_replaced(command, out):
    for k in 100, 300:
        command("segment", PHOTO, *f"--k {k} --out a.{out}".split())


@pytest.mark.parametrize("out", ["a.bmp", "a.ppm"])
def test_a_format_without_comments_can_be_written_again(command, out):
    assert command("segment", PHOTO, "--out", out) == command("segment", PHOTO, "--out", out)
