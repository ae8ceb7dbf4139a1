"""Folders of YOLO, VOC and LabelMe files, and COCO results."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from PIL import Image

from regionkit.io.crowd import read_crowd
from regionkit.io.files import FileError

BOX = [20, 10, 60, 30]
YOLO = "1 0.2 0.2 0.2 0.2\n"
VOC = (
    "<annotation><size><width>200</width><height>100</height></size><object><name>cat</name>"
    "<bndbox><xmin>21</xmin><ymin>11</ymin><xmax>60</xmax><ymax>30</ymax></bndbox>"
    "</object></annotation>"
)
COCO = {
    "images": [{"id": 7, "file_name": "a.jpg", "width": 200, "height": 100}],
    "categories": [{"id": 3, "name": "cat"}],
    "annotations": [{"image_id": 7, "category_id": 3, "bbox": [20, 10, 40, 20]}],
}


def labelme(*shapes):
    shapes = [{"label": "cat", "shape_type": kind, "points": points} for kind, points in shapes]
    return {"shapes": shapes, "imagePath": "..\\a.png", "imageWidth": 200, "imageHeight": 100}


LABELME = labelme(("rectangle", [[60, 30], [20, 10]]))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Image.Image):
            content.save(name)
        else:
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))


def test_each_person_may_use_another_tool():
    write({"ann/labels/a.txt": YOLO, "ann/classes.txt": "dog\ncat", "ann/notes.json": {}})
    write({"bob/Annotations/a.xml": VOC, "bob/ImageSets/Main/all.txt": "a"})
    write({"cy/a.json": LABELME, "dee/a.txt": "", "dee/train.txt": "a.jpg", "eve.json": COCO})
    result = read_crowd("ann", "bob", "cy", "dee", "eve.json").aggregate()
    assert_allclose(result.boxes, [BOX])
    assert [*result.images, *result.labels, *result.support] == ["a.jpg", "cat", 0.8]


def test_yolo_stays_in_fractions_until_photos_give_the_sizes():
    write({"ann/a.txt": YOLO, "bob.csv": "image,x1,y1,x2,y2\na.jpg,20,10,60,30"})
    assert_allclose(read_crowd("ann").boxes, [[0.1, 0.1, 0.3, 0.3]])
    with pytest.raises(FileError, match=r"needs the size of a\.jpg.*--photos"):
        read_crowd("ann", "bob.csv")
    write({"photos/train/a.jpg": Image.new("L", (200, 100))})
    assert_allclose(read_crowd("ann", "bob.csv", photos="photos").boxes, [BOX, BOX])


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
def test_a_photo_has_the_size_that_a_viewer_shows(suffix):
    write({"ann/a.txt": YOLO, "photos/notes.md": ""})
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (100, 200)).save(f"photos/a{suffix}", exif=exif)
    assert_allclose(read_crowd("ann", photos="photos").boxes, [BOX])
    assert_allclose(read_crowd("ann", photos="photos", ignore_exif=True).boxes, [[10, 20, 30, 60]])


def test_yolo_classes_go_by_name():
    write({"team/ann/a.txt": YOLO, "team/ann/classes.txt": "dog\ncat", "team/bob/a.txt": YOLO})
    with pytest.raises(FileError, match=r"bob: has only numbers.*--classes"):
        read_crowd("team/ann", "team/bob")
    crowd = read_crowd("team/ann", "team/bob", classes="team/ann/classes.txt")
    assert crowd.labels.values().tolist() == ["cat", "cat"]
    write({"team/bob/data.yaml": "names: [cat, dog]"})
    assert read_crowd("team/ann", "team/bob").labels.values().tolist() == ["cat", "dog"]
    write({"team/bob/data.yaml": "names: [cat]"})
    with pytest.raises(FileError, match=r"a\.txt: has class 1, which has no name"):
        read_crowd("team/bob")


def test_a_folder_of_people_is_not_one_person():
    write({"team/ann/labels/a.txt": YOLO, "team/bob/labels/a.txt": YOLO})
    with pytest.raises(FileError, match="has a in both ann and bob"):
        read_crowd("team")
    assert read_crowd("team", columns={"annotator": ""}).image_names == ["ann/a", "bob/a"]


def test_a_folder_with_two_formats_needs_a_choice():
    write({"ann/a.txt": YOLO, "ann/a.xml": VOC})
    with pytest.raises(FileError, match=r"yolo, voc.*--folder-format"):
        read_crowd("ann")
    assert read_crowd("ann", folder_format="voc").boxes.tolist() == [BOX]


def test_a_photo_may_be_called_as_a_list_of_photos_is():
    write({"ann/test.txt": YOLO, "ann/train.txt": "images/test.jpg", "ann/README.txt": "Hello"})
    assert read_crowd("ann").image_names == ["test"]


def test_a_file_of_stand_ins_is_not_in_fractions():
    write(
        {"ann.csv": "image,x1,y1,x2,y2\na,20,10,60,30", "bob.csv": "image,x1,y1,x2,y2\na,0,0,1,1"}
    )
    assert read_crowd("ann.csv", "bob.csv").boxes.tolist() == [BOX, [0, 0, 1, 1]]


def test_labelme_shapes():
    diamond = [[5, 0], [10, 5], [5, 10], [0, 5]]
    write({"ann/a.json": labelme(("oriented_rectangle", diamond), ("polygon", diamond))})
    crowd = read_crowd("ann")
    assert (crowd.boxes[0].tolist(), crowd.rotated[0].tolist()) == ([0, 0, 10, 10], diamond)
    assert (crowd.aggregate().left_out, crowd.image_details["a"]["photo"]) == (1, "a.png")


@pytest.mark.parametrize(
    ("name", "content", "path", "message"),
    [
        ("ann/a.json", labelme(("rectangle", [[0, 0]])), "ann", r"a\.json: shape 1: .* 1 points"),
        ("ann/a.json", COCO, "ann", "does not hold a LabelMe annotation"),
        ("ann/a.json", LABELME, "ann/a.json", "give its folder"),
        ("ann/a.xml", VOC, "ann/a.xml", "give its folder"),
        ("ann/a.md", "", "ann", "has no matching"),
    ],
)
def test_bad_folders(name, content, path, message):
    write({name: content})
    with pytest.raises(FileError, match=message):
        read_crowd(path)


def test_detectors_results_are_fused_and_meet_their_gold_by_id():
    box = COCO["annotations"][0]
    write({"small.json": [box | {"score": 0.5}, box | {"image_id": 8, "score": 0.5}]})
    write({"large.json": [box | {"score": 1}], "gold.json": COCO})
    result = read_crowd("small.json", "large.json").aggregate(read_crowd("gold.json"))
    assert (result.images.tolist(), result.confidence.tolist()) == (["7", "8"], [0.75, 0.25])
    assert (result.gold.images, result.gold.f1) == (1, 1)
    write({"full.json": COCO | {"annotations": [box | {"score": 0.5}]}})
    result = read_crowd("large.json", "full.json").aggregate()
    assert [*result.images, *result.labels, *result.votes] == ["a.jpg", "cat", 2]


def test_a_detector_and_a_person_do_not_mix():
    write({"ann/a.txt": YOLO, "model/a.txt": YOLO.replace("\n", " 0.5")})
    assert read_crowd("model").scores.tolist() == [0.5]
    with pytest.raises(FileError, match=r"those of ann have none.*score="):
        read_crowd("ann", "model")
    assert read_crowd("ann", "model", columns={"score": ""}).aggregate().votes.tolist() == [2]


@pytest.mark.parametrize("crowd", ["yolo", "voc"])
@pytest.mark.parametrize("gold", ["yolo", "voc", "labelme", "coco.json"])
def test_gold_may_have_any_format_and_unit(crowd, gold):
    write({"yolo/a.txt": YOLO, "voc/a.xml": VOC, "labelme/a.json": LABELME, "coco.json": COCO})
    result = read_crowd(crowd).aggregate(read_crowd(gold))
    assert (result.gold.f1_before, result.annotators.gold_f1.tolist()) == (1, [1])


def test_voc_names_its_photo_and_may_swap_corners():
    swapped = VOC.replace("xmin", "x").replace("xmax", "xmin").replace("x>21</x", "xmax>21</xmax")
    write({"ann/a.xml": swapped.replace("<size>", "<filename>old.PNG</filename><size>")})
    crowd = read_crowd("ann")
    assert (crowd.boxes.tolist(), crowd.image_details["a"]["photo"]) == ([BOX], "a.PNG")


@pytest.mark.parametrize("points", [".5 .35 .45 .6", ".5 .35 1 0 0 0", ".5 .35 2", ".5 .35 .9"])
def test_keypoints_are_not_taken_for_a_polygon(points):
    write({"ann/a.txt": f"0 .5 .5 .2 .4 {points}", "ann/classes.txt": "cat"})
    with pytest.raises(FileError, match=r"ann: .*polygons, or boxes with keypoints.*data\.yaml"):
        read_crowd("ann")
    write({"ann/data.yaml": "names: [cat]\nkpt_shape: [2, 2]"})
    assert_allclose(read_crowd("ann").boxes, [[0.4, 0.3, 0.6, 0.7]])


@pytest.mark.parametrize(
    "sign", [{"ann/data.yaml": "names: [cat]"}, {"ann/b.txt": "0 .5 .5 .6 .5 .6 .6"}]
)
def test_polygons_that_could_be_poses(sign):
    write({"ann/a.txt": "0 .5 .5 .2 .4 .5 .35 .45 .6", **sign})
    assert_allclose(read_crowd("ann").boxes[0], [0.2, 0.35, 0.5, 0.6])
