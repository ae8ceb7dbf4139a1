import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit._core import simd
from regionkit.proposals.folder import fit as fitting

EXAMPLE = Path(__file__).with_name("ranking_v1.json")


@pytest.fixture(autouse=True)
def _dataset(tmp_path, monkeypatch):
    """Bright squares and dark bars, of which only the bars are labelled, in YOLO's layout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fitting, "SCHEDULE", fitting.SCHEDULE._replace(steps=400))
    Path("images").mkdir()
    Path("labels").mkdir()
    Path("data.yaml").write_text("names: [bar]")
    rng = np.random.default_rng(0)
    for name in "abcd":
        pixels, rows = rng.integers(120, 130, (96, 128, 3), np.uint8), []
        for at, cell in enumerate(rng.permutation(12)):
            x, y = cell % 4 * 32 + 4, cell // 4 * 32 + 4
            pixels[y : y + (8 if at < 3 else 22), x : x + 22] = 95 if at < 3 else (250, 200, 0)
            rows.append(f"0 {(x + 11) / 128} {(y + 4) / 96} {22 / 128} {8 / 96}\n")
        Image.fromarray(pixels).save(f"images/{name}.png")
        Path(f"labels/{name}.txt").write_text("".join(rows[:3]))


def fit(out="bars.json", **options):
    return rk.fit_ranking("images", "labels", out, **options)


def test_the_report_is_what_the_file_gives_on_a_photo_left_out(command):
    result = command.json("fit", "images", "--truth", "labels", "--out", "bars.json")
    assert (result["num_fitted"], result["held_out"]) == (3, ["c"])
    assert result["after"]["at"]["10"]["ar"] > result["before"]["at"]["10"]["ar"] + 0.3
    command("propose", "images/c.png", "--ranking", "bars.json", "--out", "c.npz")
    again = rk.evaluate_proposals("c.npz", "labels/c.txt")
    assert again.at[10].to_dict() == result["after"]["at"]["10"]


def test_a_photo_left_out_has_no_part_in_the_file():
    assert "left out of the fit" in str(fit())
    shutil.copy("labels/a.txt", "labels/c.txt")
    fit("again.json")
    assert Path("again.json").read_bytes() == Path("bars.json").read_bytes()


def test_every_cpu_and_number_of_workers_writes_the_same_file(simd_target):
    fit(workers=3, mode="single")
    simd.set_active_target(simd.Target.baseline)
    fit("again.json", workers=1, mode="single")
    assert Path("again.json").read_bytes() == Path("bars.json").read_bytes()


def test_one_photo_gives_a_file_but_no_scores():
    result = rk.fit_ranking("images/a.png", "labels", "bars.json")
    assert (result.after, result.without_photo) == (None, ["b", "c", "d"])
    assert "no scores" in str(result)


def test_only_an_earlier_ranking_is_replaced():
    shutil.copy(EXAMPLE, "bars.json")
    fit(mode="single")
    Path("other.json").write_text("{}")
    with pytest.raises(ValueError, match="is not a ranking"):
        fit("other.json")


def test_truth_that_does_not_suit_the_photos_is_refused():
    image = {"id": 1, "file_name": "a.png", "width": 96, "height": 128}
    box = {"image_id": 1, "category_id": 1, "bbox": [0, 0, 1, 1]}
    for changes, boxes, message in (
        ({}, [box], r"a\.png: is annotated at 96x128"),
        ({"file_name": "z.png"}, [box], "no photo"),
        ({}, [], "no objects"),
        ({"width": 0}, [box], "no box that the search finds"),
    ):
        Path("t.json").write_text(json.dumps({"images": [image | changes], "annotations": boxes}))
        with pytest.raises(ValueError, match=message):
            rk.fit_ranking("images", "t.json", "bars.json")
    assert not Path("bars.json").exists()


def test_a_version_1_ranking_still_ranks_the_bars_first():
    rk.propose_regions("images", "boxes.npz", ranking=EXAMPLE)
    assert rk.evaluate_proposals("boxes.npz", "labels", budgets=[5]).at[5].recall == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2, but this release reads version 1"),
        ("regionkit ranking", "other", "is not a ranking"),
        ("\n}}", "", "is not a ranking"),
        ('"fill"', '"full"', "features"),
        ('"fill": [', '"fill": [1, ', "'fill' must have 32 weights"),
    ],
)
def test_a_damaged_ranking_is_refused_before_any_photo_is_searched(old, new, message):
    Path("bad.json").write_text(EXAMPLE.read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"^bad.json: .*{message}"):
        rk.propose_regions("images", ranking="bad.json")


@pytest.mark.parametrize("weight", [float("nan"), 1e30, "1", None, True])
def test_every_weight_is_a_modest_number(weight):
    content = json.loads(EXAMPLE.read_text())
    content["weights"]["output"][5] = weight
    Path("bad.json").write_text(json.dumps(content), "utf-8-sig")
    with pytest.raises(ValueError, match="'output' must have"):
        rk.selective_search(np.zeros((9, 9)), ranking="bad.json")


def test_yolo_truth_takes_its_sizes_from_the_proposals_or_the_photos(command):
    Path("train.txt").write_text("images/a.png")
    for out in "boxes.npz", "boxes.csv":
        rk.propose_regions("images", out, mode="single")
    expected = command.json("recall", "boxes.npz", "--truth", "labels")
    assert list(expected["class_abo"]) == ["bar"]
    assert command.json("recall", "boxes.npz", "--truth", ".")["abo"] == expected["abo"] > 0.8
    assert "--photos" in command.error("recall", "boxes.csv", "--truth", "labels")
    assert (
        command.json("recall", "boxes.csv", "--truth", "labels", "--photos", "images") == expected
    )
    boxes = rk.read_annotations("labels", "images")["a"].boxes
    np.testing.assert_allclose(boxes[:, 2:] - boxes[:, :2], [[22, 8]] * 3)


def test_twelve_blood_smears_are_enough(real_data, monkeypatch):
    monkeypatch.setattr(fitting, "SCHEDULE", fitting.SCHEDULE._replace(steps=5000))
    cells = real_data / "photos/cells"
    result = rk.fit_ranking(cells / "JPEGImages", cells / "Annotations", "cells.json", holdout=0.6)
    assert result.num_fitted == 12
    assert result.after.at[100].recall >= 0.8
