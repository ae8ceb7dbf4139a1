import csv
import json
import sys

import pytest

from regionkit.io.crowd import read_crowd


@pytest.fixture(autouse=True)
def _in_samples(samples, monkeypatch):
    monkeypatch.chdir(samples)


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_writes_the_boxes_and_prints_the_ranking(command):
    text = command("consensus", "crowd.csv", "--out", "merged.csv")
    assert "Annotators, best first" in text
    assert "Most disputed images" in text
    merged = rows("merged.csv")
    assert list(merged[0])[:7] == ["image", "x1", "y1", "x2", "y2", "label", "support"]
    assert len(merged) == 24
    assert [float(row["x1"]) for row in merged] == [
        *read_crowd("crowd.csv").aggregate().boxes[:, 0]
    ]


def test_json_and_the_other_outputs(command):
    others = "--dropped", "dropped.csv", "--ranking", "people.csv", "--review", "review.json"
    result = command.json("consensus", "crowd.csv", "--out", "a.tsv", "--min-support", 1, *others)
    assert set(result["support"]) == {1}
    assert len(rows("dropped.csv")) == len(result["dropped"]["boxes"]) > 0
    assert [row["annotator"] for row in rows("people.csv")] == result["annotators"]["annotator"]
    with open("review.json") as file:
        assert json.load(file) == result["review"]


def test_lookalikes(command, samples):
    (samples / "typed.csv").write_text("image,x1,y1,x2,y2\na,0,0,9,9\nA,0,0,9,9\n")
    line = "consensus", "typed.csv", "--out", "merged.csv", "--lookalikes"
    assert command.json(*line, "merge")["votes"] == [2]
    assert command.json(*line, "keep")["votes"] == [1, 1]


def test_named_columns_seen_and_gold(command, samples):
    (samples / "odd.csv").write_text(
        "Bild;Wer;x;y;w;h\na;p;0;0;10;10\na;q;0;0;10;10\nb;p;0;0;5;5\n"
    )
    (samples / "seen.csv").write_text("Bild;Wer\na;r\n")
    (samples / "gold.csv").write_text("image,x1,y1,x2,y2\na,0,0,10,10\nb,,,,\n")
    options = "--columns", "image=Bild", "annotator=Wer", "--seen", "seen.csv", "--gold", "gold.csv"
    result = command.json("consensus", "odd.csv", "--out", "merged.json", *options)
    assert result["support"] == [2 / 3, 1]
    assert (result["gold"]["images"], result["gold"]["f1"]) == (2, pytest.approx(2 / 3))


def test_csv_needs_no_pyarrow_and_parquet_says_that_it_does(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "regionkit.io.crowd.parquet", raising=False)
    assert command("consensus", "crowd.csv", "--out", "merged.csv")
    assert "'parquet' extra" in command.error("consensus", "crowd.csv", "--out", "merged.parquet")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.csv --out a.csv", "missing.csv: No such file"),
        ("crowd.csv --out crowd.csv", "is also an input"),
        ("crowd.csv --out a.xlsx", "must end in .csv or"),
        ("crowd.csv --out a.csv --dropped a.csv", "need a file each"),
        ("crowd.csv --out a.csv --columns photo", "takes ROLE=NAME"),
        ("crowd.csv --out a.csv --columns colour=c", "role must be one of"),
        ("crowd.csv --out a.csv --columns annotator= --ranking r.csv", "name their annotators"),
        ("crowd.csv --out a", "give --format yolo or voc"),
        ("crowd.csv --out a.csv --format cvat", "must end in .xml"),
        ("crowd.csv --out a.csv --review r.xml", "holds only boxes"),
        ("crowd.csv --out a.csv --weights p=heavy", "takes MODEL=WEIGHT"),
        ("crowd.csv --out a.csv --image-url x/", "goes with --format label-studio"),
        ("crowd.csv --out a.csv --min-support 40", "min_support must be"),
    ],
)
def test_bad_input_writes_nothing(command, samples, line, message):
    assert message in command.error("consensus", *line.split())
    assert not (samples / "a.csv").exists()


@pytest.mark.parametrize("image", ["Bild", "image"])
def test_a_fault_in_gold_names_its_row_under_either_header(command, samples, image):
    (samples / "odd.csv").write_text("Bild,x1,y1,x2,y2\na,0,0,9,9\n")
    (samples / "gold.csv").write_text(f"{image},x1,y1,x2,y2\na,0,0,9,?\n")
    line = "consensus odd.csv --out a.csv --gold gold.csv --columns image=Bild"
    assert "gold.csv: row 2, column y2" in command.error(*line.split())


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
@pytest.mark.parametrize("option", ["--dropped", "--ranking", "--review"])
def test_it_replaces_only_its_own_outputs(command, samples, suffix, option):
    line = "consensus", "crowd.csv", "--out", f"a{suffix}", option, f"b{suffix}"
    assert command(*line) == command(*line)
    other = {".csv": "image,dispute,notes\n", ".json": '{"images": []}', ".parquet": "PAR1"}[suffix]
    (samples / f"b{suffix}").write_text(other)
    assert f"b{suffix}: " in command.error(*line)
    assert (samples / f"b{suffix}").read_text() == other


def test_options_for_labels_and_sizes(command, samples):
    (samples / "odd.csv").write_text(
        "image,annotator,label,x1,y1,x2,y2,img_w,img_h\n"
        "a,p,cat,0,0,10,10,50,50\na,q,dog,0,0,20,16,100,100\na,r,-,5,5,9,9,50,50\n"
    )
    line = (
        "consensus",
        "odd.csv",
        "--out",
        "a.csv",
        "--rescale",
        "--empty-label=-",
        "--min-support=0",
    )
    assert command.json(*line)["votes"] == [2]
    assert command.json(*line, "--per-class")["votes"] == [1, 1]
    assert command.json(*line, "--iou", 0.9)["votes"] == [1, 1]


def test_a_report_replaces_only_a_report(command, samples):
    line = "consensus", "crowd.csv", "--out", "a.csv", "--report", "index.html"
    assert command(*line) == command(*line)
    (samples / "index.html").write_text("<!doctype html><title>Our lab</title>")
    assert "index.html: exists, and is not a report" in command.error(*line)


def test_agreement_and_gold_in_the_summary(command):
    line = "consensus", "crowd.csv", "--out", "a.csv", "--gold", "annotations.json"
    assert {"Agreement at IoU 0.5", "Annotators against gold, best first"} <= {
        *command(*line, "--ranking", "r.csv").splitlines()
    }
    agreement = command.json(*line, "--agreement-iou", 0.7)["box_agreement"]
    assert agreement == read_crowd("crowd.csv").agreement(iou=0.7).to_dict()
    assert {row["gold_label_accuracy"] for row in rows("r.csv")} == {"1"}


def test_from_a_table_to_yolo_and_back(command):
    merged = command.json(
        "consensus", "crowd.csv", "--out", "set", "--format", "yolo", "--photos", "photos"
    )
    line = "consensus", "set", "--out", "a.csv"
    back = command.json(*line, "--photos", "photos", "--gold", "set")
    assert sorted(back["boxes"]) == [pytest.approx(box) for box in sorted(merged["boxes"])]
    assert (sorted(back["labels"]), back["gold"]["f1"]) == (sorted(merged["labels"]), 1)
    with pytest.raises(UserWarning, match="fractions"):  # warnings are errors in these tests
        command(*line, "--traceback")
    assert "an input folder" in command.error(*line[:3], "set", "--format", "voc")


def test_scores_and_weights(command, samples):
    (samples / "found.csv").write_text(
        "image,model,x,y,w,h,score\nscene0,large,0,0,9,9,0.5\nscene0,small,50,50,9,9,0.5\n"
    )
    line = "consensus", "found.csv", "--out", "a.json", "--weights", "large=3"
    result = command.json(*line, "--min-confidence", 0.2, "--report", "a.html")
    assert (result["confidence"], result["dropped"]["confidence"]) == ([0.375], [0.125])
    assert "have no scores" in command.error(*line, "--ranking", "r.csv")


@pytest.mark.parametrize("option", ["--gold", "--coco-ids"])
def test_coco_results_get_the_ids_of_a_dataset(command, samples, option):
    image = {"id": 9, "file_name": "a.jpg"}
    box = {"image_id": 9, "category_id": 70, "bbox": [0, 0, 9, 9]}
    coco = {"images": [image], "categories": [{"id": 70, "name": "cat"}], "annotations": [box]}
    (samples / "truth.json").write_text(json.dumps(coco))
    (samples / "found.csv").write_text("image,x,y,w,h,label,score\na,0,0,9,9,cat,0.5\n")
    line = "consensus", "found.csv", "--out", "a.json", "--format", "coco-results"
    assert "--coco-ids" in command.error(*line)
    command(*line, option, "truth.json")
    [written] = json.loads((samples / "a.json").read_text())
    assert written.items() >= box.items()
