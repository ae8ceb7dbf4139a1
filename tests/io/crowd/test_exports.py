"""The exports of labelling tools, and COCO output."""

import csv
import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regionkit.io.crowd import read_crowd, write_table
from regionkit.io.files import FileError


@pytest.fixture
def read_json(tmp_path):
    def read(content):
        (tmp_path / "export.json").write_text(json.dumps(content))
        return read_crowd(tmp_path / "export.json")

    return read


def region(kind="rectanglelabels", key="r", **value):
    value = {"x": 10, "y": 20, "width": 30, "height": 40, kind: ["cat"], **value}
    return {"id": key, "type": kind, "original_width": 200, "original_height": 100, "value": value}


def task(*annotations):
    return {"id": 1, "data": {"note": "hi", "img": "/a.jpg"}, "annotations": list(annotations)}


def test_label_studio(read_json):
    crowd = read_json(
        [
            task(
                {"completed_by": 1, "result": [region(), {"type": "choices", "value": {}}]},
                {
                    "completed_by": {"id": 2},
                    "result": [region("rectangle", rectangle=None), region("labels")],
                },
                {"completed_by": 3, "result": [region("polygonlabels")]},
                {"completed_by": 4, "result": []},
                {"completed_by": 5, "result": [region()], "was_cancelled": True},
            )
        ]
    )
    result = crowd.aggregate()
    assert (result.boxes.tolist(), result.images.tolist()) == ([[20, 20, 80, 60]], ["/a.jpg"])
    assert (result.support.tolist(), result.left_out) == ([0.5], 1)
    assert np.asarray(crowd.labels).tolist() == ["cat", "cat", None]


def test_label_studio_turns_boxes_about_their_corner_in_pixels(read_json):
    crowd = read_json(task({"completed_by": 1, "result": [region(rotation=90)]}))
    assert crowd.boxes.tolist() == [[-20, 20, 20, 80]]


def test_a_later_submission_replaces_an_earlier_one(read_json):
    later = {"completed_by": 1, "updated_at": "2024-02", "result": [region(x=50)]}
    earlier = {"completed_by": 1, "updated_at": "2024-01", "result": [region()]}
    result = read_json([task(later, earlier)]).aggregate()
    assert (result.boxes.tolist(), result.left_out) == ([[100, 20, 160, 60]], 1)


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
    assert read_crowd(tmp_path / "out.json").anonymous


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
        ([task({"completed_by": 1, "result": [region(x="left")]})], "task 1: .*'left'"),
        (
            [task({"result": [region() | {"original_width": None}]})],
            "task 1: has no original_width",
        ),
        ([{"image": "a.jpg", "label": []}], "task 1: .*JSON-MIN"),
        (7, "task 1: does not hold"),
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
        ("a.xml", cvat()[:-5], "does not hold CVAT annotations"),
        ("a.xml", "<annotation/>", "does not hold CVAT annotations"),
        ("a.xml", "<annotations><track/></annotations>", "CVAT for images"),
        ("a.zip", cvat(), "is not a ZIP file from CVAT"),
    ],
    ids=range(5),
)
def test_bad_cvat(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(FileError, match=message):
        read_crowd(tmp_path / name)


def test_zooniverse(tmp_path):
    size = {"width": 20, "height": 10}
    old = {"tool": 0, "tool_label": "Neck", "x": 10, "y": 20, **size}
    new = {"toolIndex": 0, "x_center": 20, "y_center": 25, "width": 10, "height": 20, "angle": 90}
    answers = {
        ("p", 1): [{"task": "T0", "value": ["Yes"]}, {"task": "T1", "value": [old]}],
        ("q", 1): [{"task": "T2", "value": [{"task": "T1", "value": [new, old | {"frame": 1}]}]}],
        ("r", 1): [{"task": "T1", "value": [{"tool": 0, "x": 5, "y": 5}]}],
        ("s", 1): [{"task": "T0", "value": "No"}],
        ("t", 2): [{"task": "T0", "value": "A workflow without drawing"}],
    }
    with (tmp_path / "export.csv").open("w", newline="") as file:
        rows = ([*who, json.dumps(answer), "0042"] for who, answer in answers.items())
        csv.writer(file).writerows(
            [["user_name", "workflow_id", "annotations", "subject_ids"], *rows]
        )
    result = read_crowd(tmp_path / "export.csv").aggregate(min_support=0)
    assert result.boxes.tolist() == [[10, 20, 30, 30]] * 2
    assert (result.images.tolist(), result.support.tolist()) == (["0042", "0042#1"], [0.5, 0.25])
    assert result.left_out == 1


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


def test_people_with_a_label_studio_each_do_not_share_a_vote(tmp_path):
    paths = [tmp_path / "ann.json", tmp_path / "bob.json"]
    for path in paths:
        path.write_text(json.dumps([task({"completed_by": 1, "result": [region()]})]))
    with pytest.raises(FileError, match=r"bob\.json: has annotator 1's work on /a\.jpg, and so"):
        read_crowd(*paths)
    result = read_crowd(*paths, columns={"annotator": ""}).aggregate()
    assert (result.votes.tolist(), sorted(result.annotators.annotator)) == ([2], ["ann", "bob"])


def test_one_export_keeps_the_labels_that_its_tool_told_apart(read_json):
    regions = [region(key=name, rectanglelabels=[name]) for name in ("A", "a")]
    crowd = read_json(task({"completed_by": 1, "result": regions}))
    assert crowd.labels.values().tolist() == ["A", "a"]
