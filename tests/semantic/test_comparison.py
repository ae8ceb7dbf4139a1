import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.report.semantic_tables import write_semantic_table
from regionkit.semantic.folder import dataset_truth

LINE = ["semantic", "--truth", "truth", "--num-classes", "5", "--pred", "pred", "worse"]


@pytest.fixture(autouse=True)
def _two_models(samples, monkeypatch):
    monkeypatch.chdir(samples / "semantic")
    Path("worse").mkdir()
    for path in Path("pred").iterdir():
        Image.fromarray(np.roll(Image.open(path), 9, 1)).save(f"worse/{path.stem}_pred.png")


@pytest.mark.parametrize("boundary", [False, True])
def test_each_model_scores_as_it_does_alone(boundary):
    both = rk.evaluate_semantic(["worse", "pred"], "truth", 5, per_image=True, boundary=boundary)
    alone = [
        rk.evaluate_semantic(m, "truth", 5, per_image=True, boundary=boundary) for m in both.methods
    ]
    assert list(both) == alone
    assert both.against_best == (rk.miou_interval(*alone), None)
    assert both["worse"].paired_by != both["pred"].paired_by


def test_the_truth_is_read_once(monkeypatch):
    read, paths = dataset_truth.read_mask, []
    monkeypatch.setattr(dataset_truth, "read_mask", lambda path: paths.append(path) or read(path))
    rk.evaluate_semantic(["pred", "worse", "truth"], "truth", 5, boundary=True)
    assert len(paths) == len(set(paths)) == 4


def test_each_model_may_hold_its_own_kind_of_ids():
    label_ids = np.array([7, 8, 11, 21, 26], np.uint8)
    train_ids, rows = np.array([0, 1, 2, 8, 13], np.uint8), np.arange(5).repeat(8).reshape(10, 4)
    for folder, ids in ("t", label_ids), ("a", label_ids), ("b", train_ids):
        Path(folder).mkdir()
        Image.fromarray(ids[rows]).save(f"{folder}/ulm_000001_000019_gtFine_labelIds.png")
    both = rk.evaluate_semantic(["a", "b"], "t", dataset="cityscapes")
    assert [(r.miou, r.pred_ids) for r in both] == [(1, "label"), (1, "train")]
    assert "b - Predictions were read as train ids" in str(both)


def test_json_for_one_model_and_for_several(command):
    one, several = command.json(*LINE[:-1]), command.json(*LINE)["results"]
    assert several[0] == {"method": "pred", **one, "against_best": None}
    interval = several[1]["against_best"]
    assert interval["low"] <= interval["estimate"] == several[1]["miou"] - one["miou"] < 0


def test_the_terminal_shows_intervals_and_confusions(command):
    text = command(*LINE, "--bootstrap", 50, "--per-image")
    for part in "Against the best", "Commonest confusions", "mIoU, 95% interval from", "Images\n":
        assert part in text


def test_table_files(command):
    files = "t.csv", "t.json", "t.md", "t.tex"
    for _ in range(2):  # the second run may replace what the first wrote
        best, other = command.json(*LINE, "--out", *files)["results"]
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert [float(row["iou/1"]) for row in rows] == [best["iou"][1], other["iou"][1]]
    assert float(rows[1]["against_best_low"]) == other["against_best"]["low"]
    assert json.loads(Path("t.json").read_text())["results"] == [best, other]
    markdown, latex = (Path(name).read_text("utf-8") for name in files[2:])
    assert f"| pred | **{100 * best['miou']:.2f}** |" in markdown
    assert "| Method | mIoU ↑ |" in markdown
    assert "Taken for" in markdown
    assert rf"pred & \textbf{{{100 * best['miou']:.2f}}}" in latex
    assert f"& {100 * other['against_best']['high']:.2f} \\\\" in latex
    for _ in range(2):
        command(*LINE[:-1], "--out", *files, "--columns", "iou", "mean_boundary_iou", "--digits", 1)
    assert "| Method | Boundary IoU ↑ |" in Path("t.md").read_text("utf-8")


def test_files_hold_the_intervals_that_were_asked_for(command):
    more = "--baseline", "worse", "--bootstrap", 50, "--out", "t.csv", "t.md", "t.tex"
    result = command.json(*LINE[:-1], *more)
    [row] = csv.DictReader(Path("t.csv").read_text().splitlines())
    for field, column in ("interval", "miou_interval"), ("difference", "miou_against_baseline"):
        assert float(row[f"{column}_low"]) == result[field]["low"]
        for name in "t.md", "t.tex":
            assert f" {100 * result[field]['low']:.2f} " in Path(name).read_text("utf-8")


def test_a_file_of_another_kind_or_an_unknown_column_is_refused(command):
    Path("notes.md").write_text("mine")
    assert "choose another name" in command.error(*LINE, "--out", "notes.md")
    assert "'mIOU'" in command.error(*LINE, "--columns", "mIOU")


def test_classes_with_awkward_names_keep_their_columns():
    names = ["Method", "a", "a", "=1+1", "mIoU"]
    both = rk.evaluate_semantic(["pred", "worse"], "truth", class_names=names)
    write_semantic_table("t.md", both), write_semantic_table("t.csv", both)
    assert "| Method | Method | a (1) | a (2) | =1+1 | mIoU |" in Path("t.md").read_text("utf-8")
    assert "iou/a (1),iou/a (2)" in Path("t.csv").read_text()


def test_confusions_and_scalars():
    meter = rk.SemanticMeter(class_names=["road", "car", "sky", "bus"])
    meter.update([1, 1, 0, 0, 1, 2], [0, 0, 0, 0, 2, 2])
    result = meter.result()
    assert result.confusions().rows == [("road", "car", 2, 0.5), ("sky", "car", 1, 0.5)]
    scalars = result.to_scalars("val/", per_class=True)
    assert (scalars["val/miou"], scalars["val/iou/road"]) == (result.miou, 0.5)
    assert math.isnan(scalars["val/iou/bus"])
    assert {type(value) for value in scalars.values()} == {float}
    assert "iou/road" not in result.to_scalars()


def test_reduce_zero_label(command):
    for path in Path("truth").iterdir():
        labels = np.array(Image.open(path))
        Image.fromarray(labels + np.uint8(1)).save(path)  # void wraps to 0
    assert "--reduce-zero-label" in command.error(*LINE)
    assert command.json(*LINE, "--reduce-zero-label")["results"][0]["miou"] > 0.5
    meter = rk.SemanticMeter(2, reduce_zero_label=True)
    meter.update([0, 0, 1, 1, 0], [0, 1, 2, 2, 255])
    assert meter.result().confusion.tolist() == [[1, 0], [0, 2]]
    with pytest.raises(ValueError, match="before the shift or after"):
        rk.SemanticMeter(2, reduce_zero_label=True, ignore_index=0)
    with pytest.raises(ValueError, match="no truth_ids or truth_map"):
        rk.SemanticMeter(2, reduce_zero_label=True, truth_map={3: 1})
