"""Foreground maps in folders of frames: the two averages, trimming, and benchmarks' layouts."""

import numpy as np
import pytest

import regionkit as rk
from regionkit.io.files import FileError
from regionkit.io.images import write_image
from tests.foreground.maps import blobs

# Frame numbers that are not padded, so that their order is not that of their names.
VIDEOS = {"cat": range(8, 12), "crab": range(5, 12)}


def maps(video, frame):
    seed = 100 * len(video) + frame
    truth = blobs((20, 30), seed, 10)
    return truth // 2 + blobs((20, 30), seed + 50, len(video)) // 2, (truth > 128) * np.uint8(255)


def write(root, truth_form, pred_form, *other_forms):
    for video, frames in VIDEOS.items():
        for frame in frames:
            pred, truth = maps(video, frame)
            for form, pixels in (
                (truth_form, truth),
                (pred_form, pred),
                *((f, ~pred) for f in other_forms),
            ):
                write_image(root / form.format(video) / f"{frame}.png", pixels)


def expected(first=0, last=0):
    """S and max F, averaged over videos and over images."""
    meters = []
    for video, frames in VIDEOS.items():
        meters.append(rk.ForegroundMeter())
        for frame in frames[first : len(frames) - last]:
            meters[-1].update(*maps(video, frame))
    each, pooled = [meter.result() for meter in meters], (meters[0] + meters[1]).result()
    by_video = np.mean([r.s_measure for r in each]), np.mean([r.f_curve for r in each], 0).max()
    return pytest.approx(by_video), pytest.approx((pooled.s_measure, pooled.f_max))


def both(scores):
    return scores["s_measure"], scores["f_max"]


def test_the_result_names_its_average_and_shows_the_other(tmp_path):
    write(tmp_path, "truth/set/{}", "ours/set/{}")
    by_video, by_image = expected()
    found = rk.evaluate_foreground(tmp_path / "ours", tmp_path / "truth")
    assert (both(found[0].scores), both(found[0].other_average)) == (by_image, by_video)
    assert (found[0].average, found[0].videos, found[0].images) == ("images", 2, 11)
    assert "averaged over images" in str(found)
    assert "set, averaged over videos instead" in str(found)
    assert "Over videos" in str(found[0])

    other = rk.evaluate_foreground(tmp_path / "ours", tmp_path / "truth", average="videos")[0]
    assert (other.scores, other.other_average) == (found[0].other_average, found[0].scores)
    assert other.f_max == other.f_curve.max()


def test_a_flat_dataset_has_one_average(samples):
    found = rk.evaluate_foreground(samples / "foreground/sharp", samples / "foreground/truth")
    assert (found[0].videos, found[0].other_average, len(found.tables())) == (0, None, 1)


@pytest.mark.parametrize(
    ("pred", "truth", "dataset"),
    [
        ("res", "SUN-SEG", "Easy/Unseen"),
        ("res/ours", "SUN-SEG", "Easy/Unseen"),
        ("res", "SUN-SEG/Easy", "Unseen"),
        ("res/ours", "SUN-SEG/Easy", "Unseen"),
        ("res", "SUN-SEG/Easy/Unseen/GT", "Unseen"),
        ("res/ours", "SUN-SEG/Easy/Unseen", "Unseen"),
        ("res/ours/Easy", "SUN-SEG/Easy", "Unseen"),
        ("res/ours/Easy/Unseen", "SUN-SEG/Easy/Unseen", "Unseen"),
        ("res/ours/Easy/Unseen", "SUN-SEG/Easy/Unseen/GT", "Unseen"),
    ],
)
def test_sun_seg(tmp_path, pred, truth, dataset):
    inside = "SUN-SEG/Easy/Unseen"
    write(tmp_path, inside + "/GT/{}", "res/ours/Easy/Unseen/{}", inside + "/Frame/{}")
    write(tmp_path, "other/{}", "res/ours/Hard/Unseen/{}")
    (result,) = rk.evaluate_foreground(tmp_path / pred, tmp_path / truth, benchmark="sun-seg")
    assert result.method == "ours"
    assert (result.dataset, result.trim, both(result.scores)) == (
        dataset,
        (1, 1),
        expected(1, 1)[0],
    )


def test_a_folder_above_datasets_chooses_them_all(tmp_path):
    for name in "Easy/Seen", "Easy/Unseen", "Hard/Seen":
        write(tmp_path, f"SUN-SEG/{name}/GT/{{}}", f"ours/{name}/{{}}")
    folders = tmp_path / "ours", tmp_path / "SUN-SEG"
    found = rk.evaluate_foreground(*folders, benchmark="sun-seg", datasets="Easy")
    assert found.datasets == ["Easy/Seen", "Easy/Unseen"]


@pytest.mark.parametrize("pred_form", ["{}/Pred", "{}/GT", "{}"])
@pytest.mark.parametrize("pred", ["res", "res/ours"])
def test_moca_mask(tmp_path, pred, pred_form):
    write(tmp_path, "Test/{}/GT", f"res/ours/{pred_form}", "Test/{}/Imgs")
    for video in VIDEOS:  # a trimmed frame needs no prediction
        (tmp_path / "res/ours" / pred_form.format(video) / "11.png").unlink()
    (result,) = rk.evaluate_foreground(tmp_path / pred, tmp_path / "Test", benchmark="moca-mask")
    assert (result.method, result.dataset, result.images, result.unpaired) == ("ours", "Test", 7, 0)
    assert both(result.scores) == expected(0, 2)[0]


def test_without_a_video_option_each_folder_under_the_truth_is_a_dataset(tmp_path):
    write(tmp_path, "Test/{}/GT", "ours/{}/Pred")
    folders = tmp_path / "ours", tmp_path / "Test"
    assert rk.evaluate_foreground(*folders).datasets == list(VIDEOS)
    assert both(rk.evaluate_foreground(*folders, average="images")[0].scores) == expected()[1]


def test_the_command(tmp_path, command):
    write(tmp_path, "set/gt/{}", "ours/{}")
    line = "foreground", "--pred", tmp_path / "ours", "--truth", tmp_path / "set/gt"
    options = "--average", "videos", "--trim", 2, 1, "--out", tmp_path / "t.csv"
    (result,) = command.json(*line, *options)["results"]
    assert (result["dataset"], result["trim"], both(result)) == ("set", [2, 1], expected(2, 1)[0])
    assert (tmp_path / "t.csv").read_text().strip().endswith(",videos,2")
    assert "has 4 frames, so none is left" in command.error(*line, "--trim", 2, 2)


@pytest.mark.parametrize(
    "options", [{"trim": 1}, {"trim": (1, -1)}, {"average": "frames"}, {"benchmark": "davis"}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        rk.evaluate_foreground("pred", "truth", **options)


def test_a_missing_frame_is_an_error(tmp_path):
    write(tmp_path, "Test/{}/GT", "ours/{}/Pred")
    (tmp_path / "ours/crab/Pred/7.png").unlink()
    with pytest.raises(FileError, match=r"no prediction .* crab/7"):
        rk.evaluate_foreground(tmp_path / "ours", tmp_path / "Test", benchmark="moca-mask")
