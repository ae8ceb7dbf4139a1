"""`regionkit semantic --surface`."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from regionkit.report.slices import worst_slice
from regionkit.semantic.formats.nnunet import read_dataset_json

LINE = "semantic", "--pred", "pred", "--truth", "truth"
SURFACE = *LINE, "--num-classes", 4, "--surface"
BRATS = {"background": 0, "whole": [1, 2, 3], "core": [2, 3], "enhancing": [3], "ignore": 4}


@pytest.fixture(autouse=True)
def volumes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for side, shift in {"truth": 0, "pred": 1, "worse": 2}.items():
        Path(side).mkdir()
        for case in range(3):
            labels = np.zeros((10, 20, 24), np.uint8)
            for label in range(1, 3 if side == "worse" else 4):
                labels[2:7, shift + 2 : shift + 9 + case, 6 * label : 6 * label + 5] = label
            np.save(f"{side}/case{case}.npy", labels)


def write_labels(labels):
    Path("dataset.json").write_text(json.dumps({"name": "x", "labels": labels}))
    return "dataset.json"


def test_spacing_and_tolerances(command):
    assert command.json(*SURFACE)["mean_hd"] == 1
    for spacing in [3, 2, 1], ["3,2,1"], ["3x2x1"], [2]:
        assert command.json(*SURFACE, "--spacing", *spacing)["mean_hd"] == 2
    for tolerance in [0, 1, 2], ["0,1,2"], ["3=2", "2=1", "1=0"]:
        found = command.json(*SURFACE, "--tolerance", *tolerance)
        assert found["cases"]["tolerance"] == [None, 0, 1, 2]
        assert found["nsd"][1] < found["nsd"][2] == 1


def test_regions_from_the_line_or_from_nnunet(command):
    np.save("truth/case0.npy", np.where(np.arange(24) == 7, 4, np.load("truth/case0.npy")))
    regions = "--regions", "whole=1,2,3", "core=2+3", "enhancing=3", "--ignore-index", 4
    found = command.json(*LINE, "--names", write_labels(BRATS), "--surface")
    assert found["cases"] == command.json(*SURFACE, *regions)["cases"]
    assert found["class_names"] == ["background", "1", "2", "enhancing"]
    assert (found["cases"]["class_names"], found["void_pixels"]) == ([*BRATS][1:4], 200)


def test_the_forms_of_dataset_json():
    for labels in {"0": "background", "2": "liver"}, {"liver": "2", "background": 0}:
        assert read_dataset_json(write_labels(labels)) == (
            ["background", None, "liver"],
            "auto",
            None,
        )
    for labels in {"a": 0, "b": 1, "ignore": 1}, {"a": 1.5}, {"a": []}, {}, ["a"]:
        with pytest.raises(ValueError, match=r"dataset\.json: "):
            read_dataset_json(write_labels(labels))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--tolerance 2", "no effect without --surface"),
        ("--per-case cases.csv", "no effect without --surface"),
        ("--surface --per-case a.csv --out a.csv", "both --out and --per-case"),
        ("--surface --regions dataset.json", "--names dataset.json"),
        ("--surface --regions a=liver", "class numbers"),
        ("--surface --regions a=1 a=2", "twice"),
        ("--surface --regions a=1 --include-background", "not both"),
        ("--surface --spacing 1mm", "takes numbers"),
        ("--surface --spacing 1 1", "each of the 3 axes"),
    ],
)
def test_bad_options(command, words, message):
    assert message in command.error(*LINE, "--num-classes", 4, *words.split())


def test_tables_of_two_models(command):
    line = *SURFACE, "--pred", "worse", "--per-case", "cases.csv", "--out", "t.md", "t.csv", "t.tex"
    command(*line)
    found = command.json(*line)["results"]  # it replaces its own files
    assert found[1]["cases_against_best"]["mean_hd95"]["low"] > 0
    markdown = Path("t.md").read_text("utf-8")
    assert "| Method | Case Dice ↑ | HD95 ↓ | ASSD ↓ | NSD ↑ |\n" in markdown
    assert "| **1.00** |" in markdown
    assert "HD95 against the best" in markdown
    assert "mIoU" not in markdown + Path("t.tex").read_text("utf-8")
    record = list(csv.DictReader(Path("t.csv").read_text("utf-8").splitlines()))[1]
    assert (record["convention"], float(record["mean_nsd"])) == ("monai", found[1]["mean_nsd"])
    rows = list(csv.DictReader(Path("cases.csv").read_text("utf-8").splitlines()))
    assert len(rows) == 2 * 3 * 3
    assert [*rows[-1].values()][:4] == ["worse", "case2", "3", "missed"]
    assert float(rows[-1]["hd95"]) == found[1]["cases"]["hd95"][2][3]


def test_intervals_against_a_baseline(command):
    found = command.json(*SURFACE, "--baseline", "worse")
    interval = found["cases"]["intervals"]["mean_case_dice"]
    assert interval["low"] < found["mean_case_dice"] < interval["high"]
    assert found["cases"]["differences"]["mean_assd"]["high"] < 0
    assert "HD95 less the baseline's" in command(*SURFACE, "--baseline", "worse")


def test_the_report_has_box_plots_and_the_worst_slices(command):
    pytest.importorskip("matplotlib")
    command(*SURFACE, "--report", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert "Box plots of HD95" in page
    assert "case0, slice 2 of axis 0: case Dice 0.857" in page


def test_the_worst_slice_is_across_the_coarsest_axis():
    truth = np.zeros((60, 8, 50), np.uint8)
    pred = truth.copy()
    pred[30:32, 3, 20] = 1
    shown, _, place = worst_slice(pred, truth, 2, (1, 1, 5))
    assert (place, shown.shape, shown.sum()) == ("slice 20 of axis 2", (8, 26), 2)


@pytest.mark.parametrize("convention", ["monai", "medpy", "deepmind"])
def test_real_volumes_equal_the_packages(command, real_data, convention):
    pytest.importorskip("nibabel")
    root = real_data / "volumes/abdomen"
    cases = command.json(
        *("semantic", "--pred", root / "DiceCE", "--truth", root / "truth", "--num-classes", 9),
        *("--exclude", 0, "--absent", "truth-only", "--surface", "--tolerance", 2),
        *("--convention", convention),
    )["cases"]
    compared = 0
    for file, reference in json.loads((root / "reference.json").read_text()).items():
        at = cases["names"].index(file.removesuffix(".nii.gz"))
        for label, peers in reference["labels"].items():
            expected = {"dice": peers["dice"], **peers.get(convention, {})}
            for name in expected.keys() & {"dice", "hd", "hd95", "assd", "nsd2"}:
                ours = cases[name.removesuffix("2")][at][int(label)]
                assert ours == pytest.approx(
                    expected[name], 1e-5 if convention == "monai" else 1e-9
                )
                compared += name != "dice"
    assert compared > 8
