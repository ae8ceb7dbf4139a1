"""One image or class across formats: for people, gold, photos and outputs."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from PIL import Image

from regionkit.io.crowd import read_crowd, write_table

BOX, YOLO = [20, 10, 60, 30], "1 0.2 0.2 0.2 0.2"
FOUND = {"image_id": 7, "category_id": 3, "bbox": [20, 10, 40, 20], "score": 0.5}
IDS = {
    "images": [{"id": 7, "file_name": "a.jpg", "width": 200, "height": 100}],
    "categories": [{"id": 3, "name": "cat"}],
}
TRUTH = IDS | {"annotations": [FOUND | {"score": None}]}
PHOTO = Image.new("L", (200, 100))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"large.json": [FOUND], "small.json": [FOUND], "truth.json": TRUTH})
    write({"names": "dog\ncat\nant\nbee"})


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if content is PHOTO:
            content.save(name)
        else:
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))


def as_yolo(*paths, **options):
    crowd = read_crowd(*paths, **options)
    write_table("out", crowd.aggregate(), crowd, format="yolo")
    return {p.as_posix(): p.read_text()[0] for p in Path("out/labels").rglob("*.txt")}


@pytest.mark.parametrize("dataset", [IDS, IDS | {"annotations": []}, TRUTH])
def test_a_dataset_names_ids_and_has_no_vote(dataset):
    write({"ids.json": dataset})
    crowds = [read_crowd("large.json", "small.json", coco_ids="ids.json")]
    if dataset is TRUTH:
        with pytest.raises(ValueError, match=r"--gold.*--coco-ids"):
            read_crowd("large.json", "small.json", "ids.json")
    else:
        crowds.append(read_crowd("large.json", "ids.json", "small.json"))
    for crowd in crowds:
        result = crowd.aggregate(min_support=1)
        assert [*result.images, *result.labels, *result.confidence] == ["a.jpg", "cat", 0.5]


def test_a_dataset_must_have_the_categories():
    write({"large.json": [FOUND | {"category_id": 0}]})
    with pytest.raises(ValueError, match=r"large\.json: has the category ids 0"):
        read_crowd("large.json", coco_ids="truth.json")


def test_yolo_and_coco_detectors_are_fused():
    write({"yolo/a.txt": f"{YOLO} 0.5"})
    with pytest.raises(ValueError, match=r"another kind of number.*--classes"):
        read_crowd("yolo", "large.json")
    with pytest.raises(ValueError, match=r"large\.json: has only numbers.*--coco-ids"):
        read_crowd("yolo", "large.json", classes="names")
    result = read_crowd("yolo", "large.json", classes="names", coco_ids="truth.json").aggregate()
    assert_allclose(result.boxes, [BOX])
    assert [*result.labels, *result.votes, *result.confidence] == ["cat", 2, 0.5]


def test_an_id_meets_the_file_name_that_spells_it():
    write({"t.csv": "image,x1,y1,x2,y2,label,score\n000000000007.jpg,20,10,60,30,3,0.5"})
    assert read_crowd("t.csv", "large.json").aggregate().votes.tolist() == [2]
    write({"ann/000000000007.txt": YOLO, "photos/000000000007.jpg": PHOTO})
    for one, other in ("ann", "large.json"), ("large.json", "ann"):
        result = read_crowd(one, photos="photos").aggregate(read_crowd(other))
        assert result.gold.f1 == 1


def test_files_that_share_no_image_are_refused_with_their_names():
    write({"t.csv": "image,x1,y1,x2,y2,label,score\nb.jpg,20,10,60,30,3,0.5"})
    with pytest.raises(ValueError, match=r"shares no image.* 7, .* b\.jpg.*--coco-ids"):
        read_crowd("t.csv", "large.json")
    with pytest.raises(ValueError, match=r"it has 7, and they are b\.jpg.*--coco-ids"):
        read_crowd("t.csv").aggregate(read_crowd("large.json"))


def test_a_coco_id_is_no_class_number():
    write({"photos/000000000007.jpg": PHOTO})
    with pytest.raises(ValueError, match=r"the label 3 .*--coco-ids"):
        as_yolo("large.json", photos="photos", classes="names")
    written = as_yolo("large.json", classes="names", coco_ids="truth.json")
    assert written == {"out/labels/a.txt": "1"}


def test_two_numberings_need_a_choice():
    write({"team/ann/a.txt": YOLO, "team/ann/classes.txt": "dog\ncat"})
    write({"team/bob/a.txt": f"0{YOLO[1:]}", "team/bob/classes.txt": "cat\ndog"})
    with pytest.raises(ValueError, match=r"differently.*--classes"):
        as_yolo("team/ann", "team/bob")
    assert as_yolo("team/ann", "team/bob", classes="names") == {"out/labels/a.txt": "1"}
    assert read_crowd("team/bob", classes="names").labels.names.tolist() == ["cat"]


def test_results_are_not_written_with_ids_that_files_dispute():
    other = IDS | {"categories": [{"id": 4, "name": "cat"}]}
    write({"b.json": other | {"annotations": [FOUND | {"category_id": 4}]}})
    write({"a.json": IDS | {"annotations": [FOUND]}})
    crowd = read_crowd("a.json", "b.json")
    with pytest.raises(ValueError, match="the label cat has none"):
        write_table("out.json", crowd.aggregate(), crowd, format="coco-results")


@pytest.mark.parametrize("names", [["train/a", "valid/a"], [f"t/a_jpg.rf.{c * 32}" for c in "01"]])
def test_a_dataset_is_its_own_photos(names):
    for name in names:
        write({f"ann/{name.replace('/', '/labels/')}.txt": YOLO})
        write({f"ann/{name.replace('/', '/images/')}.jpg": PHOTO})
    options = {"photos": "ann", "lookalikes": "keep", "columns": {"annotator": ""}}
    assert_allclose(read_crowd("ann", **options).boxes, [BOX, BOX])
    assert sorted(as_yolo("ann", **options)) == [f"out/labels/{name}.txt" for name in names]


def test_roboflow_label_files():
    write({f"{who}/a_jpg.rf.{who * 32}.txt": YOLO for who in "bcd"} | {"photos/a.jpg": PHOTO})
    result = read_crowd("b", "c", photos="photos").aggregate(read_crowd("d"))
    assert [*result.images, *result.votes, result.gold.f1] == ["a.jpg", 2, 1]


def test_gold_at_another_size():
    images = [IDS["images"][0] | {"width": 400, "height": 200}]
    write(
        {"big.json": IDS | {"images": images, "annotations": [FOUND | {"bbox": [40, 20, 80, 40]}]}}
    )
    with pytest.raises(ValueError, match=r"400x200 for gold, and 200x100 .*--rescale"):
        read_crowd("truth.json").aggregate(read_crowd("big.json"))
    result = read_crowd("truth.json", rescale=True).aggregate(read_crowd("big.json"))
    assert (result.boxes.tolist(), result.gold.f1) == ([BOX], 1)


@pytest.mark.parametrize("flag", ["ignore", "isCrowd"])
def test_ignored_rows_are_no_gold(flag):
    write({"gold.csv": f"image,x1,y1,x2,y2,{flag}\na,20,10,60,30,0\na,70,10,90,30,1\na,0,0,5,5,"})
    assert read_crowd("truth.json").aggregate(read_crowd("gold.csv")).gold.boxes == 2


@pytest.mark.parametrize(
    ("path", "kind"), [("o.csv", None), ("o.json", "coco"), ("o.json", "coco-results")]
)
def test_overlapping_boxes_are_not_merged_again(path, kind):
    write({"t.csv": "image,x1,y1,x2,y2\n7,0,0,50,50\n7,1,1,51,51\n7,9,9,55,55"})
    crowd = read_crowd("t.csv")
    assert len(crowd.aggregate()) < 3  # each box is a vote
    write_table(path, crowd.aggregate(iou=1), crowd, format=kind)
    assert_allclose(sorted(read_crowd(path).aggregate().boxes.tolist()), crowd.boxes)


def test_a_lone_coco_file_is_one_persons_work():
    boxes = [{"image_id": 7, "bbox": [x, x, 50, 50]} for x in (0, 6)]
    write({"a.json": IDS | {"annotations": boxes}})
    assert len(read_crowd("a.json").aggregate()) == 2
    assert len(read_crowd("a.json").aggregate(grouping="corners")) == 1
    write({"a.json": IDS | {"annotations": [box | {"rater_id": 1} for box in boxes]}})
    assert read_crowd("a.json", columns={"annotator": ""}).annotators.names.tolist() == ["a"]
