import numpy as np
import pytest

from regionkit.io.files import FileError
from regionkit.io.voc import read_voc
from regionkit.io.yolo import find_classes, read_yolo


def labels(tmp_path, text, encoding="utf-8", **options):
    (path := tmp_path / "a.txt").write_text(text, encoding)
    return read_yolo(path, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "row",
    [
        "3 0.5 0.25 0.5 0.25",
        "3.0\t.5\t.25\t5e-1\t.25 \r\n\r\n",
        "3,0.5,0.25,0.5,0.25",
        "3, 0.5, 0.25, 0.5, 0.25",
        "3 0,5 0,25 0,5 0,25",
        "3;0,5;0,25;0,5;0,25",
        "3 0.25 0.125 0.75 0.25 0.5 0.375",
    ],
)
def test_a_box_or_polygon_gives_corners(tmp_path, row, encoding):
    classes, boxes, scores = labels(tmp_path, row, encoding)
    assert (classes.tolist(), boxes.tolist(), scores) == ([3], [[0.25, 0.125, 0.75, 0.375]], None)


def test_scores_keypoints_and_empty_files(tmp_path):
    scored = labels(tmp_path, "0 .5 .5 1 1 .9\n1 0 0 1 0 1 1 .25")
    assert (scored.boxes.tolist(), scored.scores.tolist()) == ([[0, 0, 1, 1]] * 2, [0.9, 0.25])
    posed = labels(tmp_path, "0 .5 .5 1 1 .2 .2 2 .3 .3 1", has_keypoints=True)
    assert posed.boxes.tolist() == [[0, 0, 1, 1]]
    assert labels(tmp_path, "").boxes.shape == (0, 4)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0 .5 .5 .1", "line 2: has 4 numbers"),
        ("cat .5 .5 .1 .1", "line 2: .*'cat'"),
        (".5 .5 .1 .1 0", "line 2: .*not a class"),
        ("0 50 50 10 10", "line 2: .*shares"),
        ("0 nan .5 .1 .1", "line 2: .*shares"),
        ("0 .5 .5 -.05 .1", "line 2: .*negative"),
        ("0 .5 .5 .1 .1 7", "line 2: .*not a score"),
        ("0 .5 .5 .1 .1 .7", "only some"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(FileError, match=f"a.txt: .*{message}"):
        labels(tmp_path, f"0 .5 .5 .1 .1\n{row}")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("labels/val/classes.txt", "no\r\nred car\r\n\r\n"),
        ("labels/obj.names", "no\nred car"),
        ("data.yaml", "nc: 2\nnames: [no, 'red car']"),
        ("Data.YAML", "names:\n  0: no  # first\n  1: red car"),
    ],
)
def test_class_names_are_found_near_the_labels(tmp_path, file, text):
    (folder := tmp_path / "labels/val").mkdir(parents=True)
    assert find_classes(folder) == ({}, None)
    (tmp_path / file).write_text(text, newline="")
    assert find_classes(folder) == ({0: "no", 1: "red car"}, False if "names:" in text else None)


@pytest.mark.parametrize("text", ["nc: 2", "names: [a", "names: [[a]]", "names: a", ""])
def test_yaml_without_names_is_refused(tmp_path, text):
    (tmp_path / "data.yaml").write_text(text)
    with pytest.raises(FileError, match=r"data\.yaml"):
        find_classes(tmp_path)


def test_voc_keeps_difficult_objects_and_marks_them(tmp_path):
    box = "<bndbox><xmin>1</xmin><ymin>3</ymin><xmax>5</xmax><ymax>7</ymax></bndbox>"
    (path := tmp_path / "a.xml").write_text(
        f"<annotation><object><name>a</name>{box}</object>"
        f"<object><name>b</name><difficult>1</difficult>{box}</object></annotation>"
    )
    image = read_voc(path)
    assert (image.size, image.names, image.difficult.tolist()) == (None, ["a", "b"], [False, True])
    np.testing.assert_array_equal(image.boxes, [[0, 2, 5, 7]] * 2)
