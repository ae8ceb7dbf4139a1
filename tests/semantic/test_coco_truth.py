import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.io.coco_masks import draw_labels

rle = pytest.importorskip("pycocotools.mask")
LINE = ["semantic", "--pred", "p", "--truth", "truth.json"]


def square(left, top, side):
    return [[left, top, left + side, top, left + side, top + side, left, top + side]]


def write(ids=(1, 2), predicted=None, **changes):
    """A wheel on a car, listed first; a crowd of cars in each form of run lengths; no object."""
    car, wheel = ids
    labels = np.zeros((3, 12, 16), np.uint8)
    labels[0, 1:9, 2:10], labels[0, 3:5, 4:6], labels[1, :, 0], labels[1, 5:, 9] = 1, 2, 1, 1
    packed = rle.encode(np.asfortranarray(labels[1] * (np.arange(16) == 9)))["counts"].decode()
    shapes = [
        (0, wheel, [*square(4, 3, 2), [0, 0, 9, 9]]),  # the second part is only a line
        (0, car, square(2, 1, 8)),
        (1, car, {"size": [12, 16], "counts": [0, 12, 180]}),
        (1, car, {"size": [12, 16], "counts": packed}),
    ]
    annotations = [{"image_id": i, "category_id": c, "segmentation": s} for i, c, s in shapes]
    annotations[1] |= changes
    coco = {
        "images": [
            {"id": i, "file_name": f"{i}.a.JPG", "height": 12, "width": 16} for i in range(3)
        ],
        "categories": [{"id": wheel, "name": "wheel"}, {"id": car, "name": "car"}],
        "annotations": annotations,
    }
    Path("truth.json").write_text(json.dumps(coco))
    for image, mask in enumerate(np.array([0, *(predicted or ids)], np.uint8)[labels]):
        Image.fromarray(mask).save(f"p/{image}.a_pred.png")
    return labels


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p").mkdir()


def test_outlines_become_masks(command):
    labels = write()
    result = rk.evaluate_semantic("p", "truth.json")
    assert (result.miou, result.class_names) == (1, ("background", "car", "wheel"))
    assert result.true_pixels.tolist() == np.bincount(labels.ravel()).tolist()
    np.testing.assert_array_equal(result.read_masks(result.worst[0])[1], labels[0])
    Path("val.txt").write_text("1.a\n")
    assert command.json(*LINE, "--split", "val.txt")["images"] == 1


@pytest.mark.parametrize("density", [0, 0.001, 0.5, 1])
def test_compressed_run_lengths(density):
    mask = np.asfortranarray(np.random.default_rng(0).random((150, 90)) < density, np.uint8)
    np.testing.assert_array_equal(draw_labels(150, 90, [(1, rle.encode(mask))]), mask)


def test_classes_are_the_ids_or_their_places(command):
    write((1, 7))
    assert command.json(*LINE)["miou"] == command.json(*LINE, "--num-classes", 8)["miou"] == 1
    write((1, 7), predicted=(1, 2))
    assert "--truth-ids train" in command.error(*LINE)
    assert command.json(*LINE, "--truth-ids", "train")["miou"] == 1
    assert command.json(*LINE, "--num-classes", 3)["miou"] == 1


def test_category_0_is_not_taken_for_the_background(command):
    write((0, 1), predicted=(1, 2))
    assert "--truth-ids train" in command.error(*LINE)
    assert command.json(*LINE, "--truth-ids", "train")["miou"] == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"segmentation": []}, "has no polygon"),
        ({"segmentation": [[1, 2, 3]]}, "COCO segmentation"),
        ({"segmentation": square(0, 0, 1e12)}, "longer than the limit"),
        ({"segmentation": square(0, 0, float("nan"))}, "longer than the limit"),
        ({"segmentation": {"size": [16, 12], "counts": [192]}}, "of size"),
        ({"segmentation": {"size": [12, 16], "counts": [5, 5]}}, "do not fill"),
        ({"segmentation": {"size": [12, 16], "counts": "55"}}, "do not fill"),
        ({"category_id": 9}, "does not list: 9"),
        ({"image_id": 9}, "not among the images"),
        ({"segments_info": []}, "panoptic"),
    ],
)
def test_refusals_name_the_file(changes, message):
    write(**changes)
    with pytest.raises(ValueError, match=rf"truth\.json.*{message}"):
        rk.evaluate_semantic("p", "truth.json")
