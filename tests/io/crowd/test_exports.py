"""COCO and CVAT, and real exports of each tool."""

import json
import zipfile

import pytest
from numpy.testing import assert_allclose

from regionkit.io.crowd import read_crowd, write_table
from regionkit.io.files import FileError

COCO = {
    "images": [
        {"id": 7, "file_name": "a.jpg", "width": 64, "height": 48, "rater_list": ["p", "q", 3]},
        {"id": 9, "file_name": "b.jpg", "rater_list": ["p"]},
    ],
    "categories": [{"id": 5, "name": "cat"}, {"id": 2, "name": "dog"}],
    "annotations": [
        {"image_id": 7, "category_id": 5, "bbox": [1, 2, 10, 20], "rater_id": "p"},
        {"image_id": 7, "category_id": 5, "bbox": [1, 2, 10, 20], "rater_id": 3},
        {"image_id": 7, "category_id": 5, "bbox": [0, 0, 60, 40], "rater_id": "q", "iscrowd": 1},
    ],
}


def with_annotation(**fields):
    return COCO | {"annotations": [COCO["annotations"][0], COCO["annotations"][0] | fields]}


def test_coco_in_and_out_keeps_ids_sizes_and_empty_images(read_json, tmp_path):
    crowd = read_json(COCO)
    write_table(tmp_path / "out.json", crowd.aggregate(), crowd)
    written = json.loads((tmp_path / "out.json").read_text())
    assert written["images"] == [
        {"id": 7, "file_name": "a.jpg", "width": 64, "height": 48},
        {"id": 9, "file_name": "b.jpg"},
    ]
    assert written["categories"] == COCO["categories"]
    [box] = written["annotations"]
    fields = [box[key] for key in ("image_id", "category_id", "bbox", "area", "support")]
    assert fields == [7, 5, [1, 2, 10, 20], 200, 2 / 3]
    assert read_crowd(tmp_path / "out.json").annotators.names.tolist() == ["out"]


def test_coco_with_an_image_entry_for_each_annotator(read_json):
    images = [{"id": key, "file_name": "a.jpg", "annotator": f"p{key}"} for key in range(4)]
    annotations = [{"image_id": key, "bbox": [1, 2, 3, 4]} for key in range(3)]
    result = read_json({"images": images, "annotations": annotations}).aggregate()
    assert result.support.tolist() == [0.75]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_annotation(bbox=[1, 2, float("nan"), 4]), "annotation 2: coordinates must be finite"),
        (with_annotation(bbox=[1, "top", 3, 4]), "annotation 2: .*'top'"),
        (with_annotation(bbox=[1, 2, 3]), "annotation 2: has a bbox that is not four numbers"),
        (with_annotation(image_id=8), "annotation 2: annotates image 8"),
        (with_annotation(rater_id=None), "annotation 2: has no rater_id"),
        ({"images": 3}, "does not hold COCO annotations"),
    ],
)
def test_bad_json(read_json, content, message):
    with pytest.raises(FileError, match=rf"export\.json: {message}"):
        read_json(content)


def cvat(shapes=""):
    return f"""<annotations><version>1.1</version>
    <image id="0" name="a.jpg" width="64" height="48">{shapes}<tag label="day"/></image>
    </annotations>"""


def test_each_cvat_file_is_one_annotator(tmp_path):
    box = '<box label="cat" xtl="10" ytl="20" xbr="30" ybr="30"/>'
    turned = '<box label="cat" xtl="15" ytl="15" xbr="25" ybr="35" rotation="90"/>'
    paths = [tmp_path / person / "annotations.xml" for person in "pq"]
    for path, shapes in zip(paths, [box + '<points points="1,2"/>', turned], strict=True):
        path.parent.mkdir()
        path.write_text(cvat(shapes))
    with zipfile.ZipFile(tmp_path / "r.zip", "w") as archive:
        archive.writestr("annotations.xml", cvat())
    result = read_crowd(*paths, tmp_path / "r.zip").aggregate()
    assert (result.boxes.tolist(), result.labels.tolist()) == ([[10, 20, 30, 30]], ["cat"])
    assert (result.support.tolist(), result.left_out) == ([2 / 3], 1)
    assert sorted(result.annotators.annotator) == [
        "p/annotations.xml",
        "q/annotations.xml",
        "r.zip",
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", cvat('<box xtl="nan" ytl="1" xbr="2" ybr="3"/>'), "image a.jpg: coordinates"),
        ("a.xml", cvat()[:-5], "unclosed token: line 3"),
        ("a.xml", "<annotation/>", "does not hold CVAT annotations"),
        ("a.xml", "<annotations><track/></annotations>", "CVAT for images"),
        ("a.zip", cvat(), "not a zip file"),
    ],
    ids=range(5),
)
def test_bad_cvat(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(FileError, match=message):
        read_crowd(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "marks", "left_out", "first"),
    [
        ("coco_rater_ids.json", 22, 0, [318.05, 422.12, 428, 640]),
        ("cvat_images.xml", 4, 3, [0, 2, 4, 4]),
        ("labelstudio_two_annotators.json", 6, 0, [1040.44, 1978.87, 1157.74, 2111.48]),
        ("labelstudio_rotated.json", 25, 0, [62.91, 551.31, 192.47, 664.16]),
        ("zooniverse_classifications.csv", 27, 25, [303.64, 101, 348.64, 290]),
    ],
)
def test_real_exports(real_data, name, marks, left_out, first):
    crowd = read_crowd(real_data / "crowd/formats" / name)
    assert (len(crowd.boxes), crowd.aggregate().left_out) == (marks, left_out)
    assert_allclose(crowd.boxes[0], first, atol=0.02)


@pytest.mark.parametrize("field", ["annotator_id", "user", "created_by"])
def test_coco_with_another_name_for_the_rater(read_json, field):
    boxes = [{"image_id": 1, "bbox": [1, 2, 3, 4], field: person} for person in "pq"]
    coco = {"images": [{"id": 1}], "annotations": boxes}
    named = {}
    if field == "created_by":
        with pytest.raises(FileError, match="created_by the annotator"):
            read_json(coco)
        named = {"annotator": field}
    assert read_json(coco, columns=named).annotators.values().tolist() == ["p", "q"]


@pytest.mark.parametrize("fields", [{"score": 0.1}, {"attributes": {"score": 0.1}}])
def test_coco_scores_are_not_ignored(read_json, fields):
    with pytest.raises(FileError, match="annotation 1: has no score"):
        read_json(with_annotation(**fields))
    assert len(read_json(with_annotation(**fields), columns={"score": ""}).boxes) == 2


def test_coco_attributes_that_are_not_about_the_box(read_json):
    others = {"rotation": "frontal", "keypoint_scores": [1, 0], "car_model": "T", "person_age": 3}
    boxes = [{"image_id": 1, "bbox": [1, 2, 3, 4], "attributes": others}]
    assert read_json({"images": [{"id": 1}], "annotations": boxes}).boxes.tolist() == [[1, 2, 4, 6]]


def test_coco_from_cvat_turns_a_box_by_its_attribute(read_json):
    crowd = read_json(with_annotation(attributes={"rotation": 90}))
    assert crowd.boxes[1].tolist() == [-4, 7, 16, 17]


def test_crossing_rotated_boxes_are_two_objects(tmp_path):
    box = '<box label="pen" xtl="0" ytl="22" xbr="48" ybr="26" rotation="{}"/>'
    paths = [tmp_path / "p.xml", tmp_path / "q.xml"]
    for path in paths:
        path.write_text(cvat(box.format(30) + box.format(330)))
    assert read_crowd(*paths).aggregate().votes.tolist() == [2, 2]
