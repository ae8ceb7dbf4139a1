"""DAVIS's J and F."""

import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.io.files import FileError
from regionkit.reference.video import j_and_f, mean_recall_decay
from tests.foreground.maps import PAIRS, blobs

COLOURS = [0, 0, 0, 128, 0, 0, *range(3, 255), *range(255), *range(255)]
ONE = np.pad(np.ones((6, 8), np.uint8), [(2, 12), (3, 19)])
TWO = ONE + 2 * ONE[::-1, ::-1]


def write(folder, frames, mode="P", suffix="png"):
    folder.mkdir(parents=True, exist_ok=True)
    for number, pixels in enumerate(frames):
        image = Image.fromarray(pixels)
        if mode == "P":
            image.putpalette(COLOURS)
        (image.convert(mode) if mode else image).save(folder / f"{number}.{suffix}")


@pytest.fixture
def score(tmp_path):
    def run(preds, truths, modes="PP", trim=(0, 0), **options):
        for side, frames, mode in zip(("pred", "truth"), (preds, truths), modes, strict=True):
            shutil.rmtree(tmp_path / side, ignore_errors=True)
            write(tmp_path / side / "clip", frames, mode)
        return rk.evaluate_video(tmp_path / "pred", tmp_path / "truth", trim=trim, **options)

    return run


def moving_objects(seed, frames=12, shape=(50, 140)):
    return [np.roll(blobs(shape, seed, 25) // 64, 2 * frame, 1) for frame in range(frames)]


def test_frames_follow_the_definition(score, simd_target):
    wide = [(blobs((40, 700), 0, 60), blobs((40, 700), 1, 60) > 128)]  # with a radius of 6
    pairs = [(pred > 128, truth) for pred, truth in PAIRS + wide]
    (found,) = score(*zip(*pairs, strict=True), modes="1L").objects
    assert np.c_[found.j, found.f] == pytest.approx(np.array([j_and_f(*pair) for pair in pairs]))


@pytest.mark.parametrize("frames", [3, 4, 5, 9, 12])
def test_objects_are_scored_without_the_end_frames_and_then_averaged(score, frames):
    truths = moving_objects(0, frames)
    preds = [np.roll(truth, at // 2, 0) for at, truth in enumerate(truths)]
    result = score(preds, truths, trim=(1, 1))
    assert [(one.video, one.id) for one in result.objects] == [
        ("clip", 1),
        ("clip", 2),
        ("clip", 3),
    ]
    for one in result.objects:
        pairs = zip(preds[1:-1], truths[1:-1], strict=True)
        j, f = np.array([j_and_f(pred == one.id, truth == one.id) for pred, truth in pairs]).T
        assert (one.j_mean, one.j_recall, one.j_decay) == pytest.approx(mean_recall_decay(j))
        assert (one.f_mean, one.f_recall, one.f_decay) == pytest.approx(mean_recall_decay(f))
    assert result.jf_mean == pytest.approx(np.mean([[o.j_mean, o.f_mean] for o in result.objects]))


def test_decay_does_not_wrap_in_a_long_video(score):
    assert score([ONE] * 150 + [0 * ONE] * 150, [ONE] * 300).j_decay == 1


@pytest.mark.parametrize(
    ("pixels", "mode"),
    [
        (ONE, "L"),
        (ONE * 255, "L"),
        (ONE * 255, "P"),
        (ONE * 255, "1"),
        (ONE * 255, "RGB"),
        (ONE * 255, "LA"),
        (np.dstack([blobs(ONE.shape, seed, 1) for seed in range(3)] + [ONE * 255]), None),
        (ONE.astype(np.uint16), None),
        (ONE * np.uint16(65535), None),
    ],
)
def test_one_object_however_it_is_stored(score, pixels, mode):
    assert score([pixels], [ONE], (mode, "P")).jf_mean == 1
    assert score([ONE], [pixels], ("P", mode)).jf_mean == 1


@pytest.mark.parametrize("mode", "PL")
def test_white_is_void_in_a_video_with_ids(score, mode):
    void = 255 * ONE[::-1]
    result = score([ONE, 0 * ONE], [ONE + void, void], ("P", mode))
    assert (len(result.objects), result.jf_mean) == (1, 1)


def test_objects_that_come_late_or_have_no_truth(score):
    preds, truths = [ONE, ONE, TWO + 5 * ONE[::-1], ONE], [ONE, ONE, TWO, TWO]
    result = score(preds, truths)
    assert (result.objects[1].j.tolist(), result.extra_objects) == ([1, 0], 1)
    assert "objects that appear late, scored from then on: 1" in str(result)


def test_a_late_object_gains_nothing_from_the_frames_before_it(score):
    truths = [ONE] * 9 + [TWO]
    assert score([ONE] * 10, truths).jf_mean == 0.5
    assert score([ONE] * 8 + [TWO] * 2, truths).objects[1].j.tolist() == [0, 1]


def test_an_object_of_the_first_frame_may_wait_too(score):
    frames = [TWO, ONE, TWO]
    assert len(score(frames, frames, trim=(1, 0)).objects[1].j) == 2
    assert len(score(frames, frames, trim=(1, 0), from_appearance=True).objects[1].j) == 1


@pytest.mark.parametrize(("pred", "truth"), [(255 * ONE, TWO), (2 * ONE, ONE)])
def test_values_are_no_way_out_when_no_value_is_shared(score, pred, truth):
    with pytest.raises(FileError, match="--objects merged") as refusal:
        score([pred], [truth])
    assert "--objects values" not in str(refusal.value)


@pytest.mark.parametrize(
    ("pred", "truth", "modes"),
    [
        (TWO, (TWO > 0) * np.uint8(255), "PL"),
        ((TWO > 0) * np.uint8(255), TWO, "LP"),
        (ONE * 200 + 30, ONE, "LP"),
        (ONE, ONE * 38, "PL"),
        (np.dstack([ONE, 0 * ONE, 0 * ONE]) * 128, ONE, (None, "P")),
    ],
)
def test_masks_with_two_readings_are_refused_with_a_way_out(score, pred, truth, modes):
    with pytest.raises(FileError, match=r"clip.0\.png: .*--objects merged"):
        score([pred], [truth], modes)
    assert score([pred], [truth], modes, objects="merged").jf_mean == 1


def test_a_faint_frame_of_a_soft_map_is_not_read_as_ids(score):
    result = score([ONE * 200, ONE * 9], [ONE, ONE], "LP", objects="merged")
    assert result.objects[0].j.tolist() == [1, 0]


def test_any_values_may_be_objects(score):
    spread = np.array([0, 128, 255], np.uint8)[TWO]
    assert [o.id for o in score([spread], [spread], "LL", objects="values").objects] == [128, 255]


def test_bad_input_is_named(score):
    with pytest.raises(FileError, match=r"0\.png: has shape \(20, 29\)"):
        score([ONE[:, 1:]], [ONE])
    with pytest.raises(FileError, match=r"no prediction .* clip/1"):
        score([ONE], [ONE, ONE])
    with pytest.raises(FileError, match="no mask in it holds an object"):
        score([ONE], [0 * ONE])
    with pytest.raises(FileError, match="whole numbers from 0 to 255"):
        score([ONE * np.uint16(300)], [ONE], (None, "P"))
    with pytest.raises(FileError, match="--trim"):
        score([ONE] * 2, [ONE] * 2, trim=(1, 1))


@pytest.fixture
def davis(tmp_path):
    for seed, video in enumerate(["bear", "camel", "train"]):
        write(tmp_path / "DAVIS/Annotations/480p" / video, moving_objects(seed, 5))
        write(tmp_path / "DAVIS/JPEGImages/480p" / video, moving_objects(seed, 5), "L", "jpg")
    for seed, video in enumerate(["bear", "camel"]):
        write(tmp_path / "ours" / video, [np.roll(m, 2, 0) for m in moving_objects(seed, 4)])
    (tmp_path / "val.txt").write_text("\ufeffbear\r\ncamel \r\n\r\n", encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("truth", ["DAVIS", "DAVIS/Annotations", "DAVIS/Annotations/480p"])
def test_davis_as_it_is_downloaded(davis, truth):
    with pytest.raises(FileError, match=r"train/1.*--videos"):
        rk.evaluate_video(davis / "ours", davis / truth)
    result = rk.evaluate_video(davis / "ours", davis / truth, videos=davis / "val.txt")
    assert (result.method, result.dataset, result.videos, result.frames) == ("ours", "DAVIS", 2, 6)
    with pytest.raises(FileError, match="no folder of masks for horse"):
        rk.evaluate_video(davis / "ours", davis / truth, videos=["bear", "horse"])


def test_a_method_that_copies_the_layout_keeps_its_name(davis):
    shutil.copytree(davis / "ours", inner := davis / "sam/Annotations/480p")
    assert rk.evaluate_video(inner, davis / "DAVIS", videos="bear").method == "sam"


def test_workers_and_processes_give_the_same_bits(davis):
    def run(**how):
        return rk.evaluate_video(davis / "ours", davis / "DAVIS", videos=["camel", "bear"], **how)

    seen = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(workers=1) == run(workers=3, progress=lambda *at: seen.append(at))
        assert run(workers=1) == run(executor=pool)
    assert seen[-1] == (8, 8)


def test_the_command(davis, command, monkeypatch):
    monkeypatch.chdir(davis)
    line = "video --pred ours --truth DAVIS --videos val.txt --out t.csv t.json t.md t.tex"
    expected = rk.evaluate_video("ours", "DAVIS", videos="val.txt")
    assert command.json(*line.split()) == expected.to_dict()
    assert command(*line.split()) == f"{expected}\n"  # and its own files may be replaced
    assert json.loads((davis / "t.json").read_text()) == expected.to_dict()
    assert (davis / "t.csv").read_text().splitlines()[1].startswith("bear,1,3,")
    assert f"ours & {expected.jf_mean:.3f}" in (davis / "t.tex").read_text()


def test_vos_benchmark(score):
    evaluator = pytest.importorskip("vos_benchmark.evaluator").Evaluator()
    truths, preds = moving_objects(0, 6), moving_objects(1, 6)
    for at in range(3):
        truths[at], preds[at] = truths[at] % 3, preds[at] % (3 + at // 2)
    for pair in zip(preds, truths, strict=True):
        evaluator.feed_frame(*pair)
    j, f = evaluator.conclude()
    for one in score(preds, truths, from_appearance=True).objects:
        assert (100 * one.j_mean, 100 * one.f_mean) == pytest.approx((j[one.id], f[one.id]))


def test_published_scores(real_data):
    root = real_data / "video/davis"
    found = rk.evaluate_video(root / "osvos", root / "truth").objects
    found += rk.evaluate_video(root / "osvos", root / "rvos", videos="judo").objects[:2]
    known = json.loads((root / "reference.json").read_text())
    assert len(found) == sum(len(video["objects"]) for video in known.values())
    for one in found:
        for letter in "jf":
            expected = known[one.video]["objects"][str(one.id)]
            summary = [getattr(one, f"{letter}_{name}") for name in ("mean", "recall", "decay")]
            assert getattr(one, letter) == pytest.approx(expected[letter.upper()], abs=1e-14)
            assert summary == pytest.approx(
                expected[f"{letter.upper()}_mean_recall_decay"], abs=1e-14
            )
