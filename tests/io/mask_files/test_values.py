"""What stored values mean: void, white, palette indices, logits and one-hot bands."""

from pathlib import Path

import numpy as np
import pytest
import tifffile

import regionkit as rk
from tests.io.mask_files.helpers import (
    MIOU,
    PRED,
    SCENE,
    TRUTH,
    foreground,
    indexed,
    save,
    semantic,
    white,
)


def test_white_of_16_bits_is_not_only_offered_as_void():
    save("p/a.png", PRED)
    save("t/a.png", np.uint16(65535) * TRUTH)
    with pytest.raises(ValueError, match=r"--truth-map 65535:1.*--ignore-index 65535"):
        semantic()
    assert semantic(truth_map={65535: 1}).miou == MIOU


@pytest.mark.parametrize("no_data", [np.nan, np.finfo(np.float32).min])
def test_missing_data_in_a_float_raster(no_data):
    truth = np.float32(TRUTH)
    truth[:20] = no_data
    tifffile.imwrite("t/a.tif", truth)
    save("p/a.png", PRED)
    with pytest.raises(ValueError, match="--ignore-index 255"):
        semantic()
    assert semantic(ignore_index=255).miou == rk.mean_iou(PRED[20:], TRUTH[20:], 2)


def test_logits_beside_a_baseline_of_labels(command):
    np.save("p/a.npy", np.eye(2)[np.uint8(PRED)])
    save("t/a.png", TRUTH)
    line = "semantic", "--pred", "p", "--truth", "t", "--num-classes", 2, "--class-axis", -1
    assert command.json(*line, "--baseline", "t")["difference"]["estimate"] == MIOU - 1


def test_truth_value_in_palettes_and_bits():
    save("p/a.png", white(TRUTH))
    save("t/a.png", indexed(np.where(TRUTH, 15, white(PRED))))
    with pytest.raises(ValueError, match="--truth-value"):
        foreground()
    assert foreground(truth_value=15).mae == 0
    with pytest.raises(ValueError, match="no truth holds"):
        foreground(truth_value=1)
    save("t/a.png", ~TRUTH)
    assert (foreground(truth_value=0).mae, foreground(truth_value=255).mae) == (0, 1)


@pytest.mark.parametrize("sides", ["p", "t", "pt"])
@pytest.mark.parametrize(("axis", "kind"), [(0, "separate"), (-1, "contig"), (0, None)])
def test_one_hot_files_need_class_axis(sides, axis, kind):
    for side, labels in ("p", SCENE.predicted_labels % 5), ("t", SCENE.labels % 5):
        hot = np.moveaxis(np.eye(5, dtype=np.uint8)[labels], -1, axis)
        if side not in sides:
            save(f"{side}/a.png", labels)
        elif kind:
            tifffile.imwrite(f"{side}/a.tif", hot, photometric="minisblack", planarconfig=kind)
        else:
            np.save(f"{side}/a.npy", hot)
    with pytest.raises(ValueError, match="--class-axis"):
        semantic(5)
    expected = rk.mean_iou(SCENE.predicted_labels % 5, SCENE.labels % 5, 5)
    assert semantic(5, class_axis=axis).miou == expected


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tif"])
def test_a_renumbered_palette_against_black_and_white(suffix):
    save(f"p/a{suffix}", indexed(~TRUTH, [[255] * 3, [0] * 3]))
    save("t/a.png", white(TRUTH))
    with pytest.raises(ValueError, match="--colors"):
        semantic()
    Path("colours.txt").write_text("0 0 0 background\n255 255 255 object")
    assert semantic(colors="colours.txt").miou == 1


@pytest.mark.parametrize("option", ["--colors", "--names"])
def test_the_ignored_class_of_cvat_is_void(command, option):
    Path("labelmap.txt").write_text("background:0,0,0::\ncat:128,0,0::\nignored:224,224,192::")
    colours, truth = [[0, 0, 0], [128, 0, 0], [224, 224, 192]], np.uint8(TRUTH)
    truth[:9] = 2
    save("p/a.png", indexed(TRUTH, colours))
    save("t/a.png", indexed(truth, colours))
    assert (
        command.json("semantic", "--pred", "p", "--truth", "t", option, "labelmap.txt")["miou"] == 1
    )


def test_the_command_takes_a_negative_void(command):
    for side in "pt":
        np.save(f"{side}/a.npy", np.where(TRUTH, 1, -100))
    line = "semantic", "--pred", "p", "--truth", "t", "--num-classes", 3
    assert "--ignore-index -100" in command.error(*line)
    assert command.json(*line, "--ignore-index", -100)["miou"] == 1


@pytest.mark.parametrize(("value", "mask"), [(1, TRUTH), (255, ~TRUTH & PRED)])
def test_truth_of_0_1_and_255(command, value, mask):
    save("t/a.png", np.uint8(np.where(TRUTH, 1, white(PRED))))
    save("p/a.png", white(mask))
    line = "foreground", "--pred", "p", "--truth", "t"
    assert "--truth-value 1 or 255" in command.error(*line)
    assert command.json(*line, "--truth-value", value)["results"][0]["mae"] == 0
