"""JPEG masks, soft edges and probabilities."""

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from tests.io.mask_files.helpers import (
    MIOU,
    PRED,
    SCENE,
    TRUTH,
    save,
    semantic,
    white,
)


@pytest.mark.parametrize("threshold", [0.5, 127])
@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("truth", [white(TRUTH), np.uint8(TRUTH), TRUTH])
def test_jpeg_masks_need_a_threshold(command, threshold, mode, truth):
    save("p/a.jpg", Image.fromarray(white(PRED)).convert(mode), quality=90)
    save("t/a.png", truth)
    line = "semantic", "--pred", "p", "--truth", "t", "--num-classes", 2
    assert "--threshold" in command.error(*line)
    result = command.json(*line, "--threshold", threshold, "--boundary")
    assert (result["miou"], result["thresholded"] > 0) == (MIOU, True)


def test_probabilities_against_truth_with_void():
    np.save("p/a.npy", SCENE.saliency / 255)
    truth = np.uint8(TRUTH)
    truth[:5] = 255
    save("t/a.png", truth)
    with pytest.raises(ValueError, match="--threshold"):
        semantic()
    assert semantic(threshold=0.3).miou == rk.mean_iou(SCENE.saliency / 255 > 0.3, truth, 2)
    with pytest.raises(ValueError, match="two classes"):
        semantic(3, threshold=0.3)


def test_a_file_of_0_and_1_among_soft_ones():
    for name, pred in ("a", SCENE.saliency), ("b", np.uint8(PRED)):
        save(f"p/{name}.png", pred)
        save(f"t/{name}.png", TRUTH)
    with pytest.raises(ValueError, match=r"b\.png .* --pred-map 1:1; .* --pred-map 1:0,255:1"):
        semantic(threshold=0.5)
    for label_map, read_as in ({1: 1}, PRED), ({1: 0, 255: 1}, PRED & False):
        expected = rk.mean_iou([SCENE.saliency > 127, read_as], [TRUTH, TRUTH], 2)
        assert semantic(threshold=0.5, pred_map=label_map).miou == expected


@pytest.mark.parametrize("pred", [np.uint16(255) * PRED, np.uint16(60000) * PRED, 1.3 * PRED - 0.1])
def test_a_threshold_on_other_scales(pred):
    np.save("p/a.npy", pred)
    save("t/a.png", TRUTH)
    assert semantic(threshold=0.5).miou == MIOU


def test_predictions_that_are_all_nearly_black():
    save("p/a.png", np.uint8(5) * PRED)
    save("t/a.png", TRUTH)
    with pytest.raises(ValueError, match="nearly black: give another --threshold"):
        semantic(threshold=0.5)
    assert semantic(threshold=2).miou == MIOU


def test_a_threshold_that_misses_all_the_truth():
    save("p/a.png", PRED)
    save("t/a.png", np.uint8(60) * TRUTH)
    with pytest.raises(ValueError, match="another --threshold"):
        semantic(threshold=0.5)
    assert semantic(threshold=30).miou == MIOU
