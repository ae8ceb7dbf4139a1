"""Merged boxes in other tools' formats."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from numpy.testing import assert_allclose

import regionkit as rk
from regionkit.io.crowd import read_crowd, write_table
from regionkit.io.crowd.writing import check_writable

PATHS = {
    "yolo": "out",
    "voc": "out",
    "cvat": "out.xml",
    "label-studio": "out.json",
    "coco": "out.json",
}
ODD = 'no: <b> & "é" #1'


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def crowd_of(*rows, size=",200,100"):
    """Each row is an image, a box and a label."""
    header = "image,x1,y1,x2,y2,label,annotator" + ",image_width,image_height" * bool(size)
    Path("in.csv").write_text("\n".join([header, *(f"{row},p{size}" for row in rows)]), "utf-8")
    return read_crowd("in.csv", lookalikes="keep")


def write(crowd, kind, **options):
    write_table(PATHS[kind], crowd.aggregate(), crowd, format=kind, **options)


def files():
    return sorted(p.relative_to("out").as_posix() for p in Path("out").rglob("[!.]*.*"))


@pytest.mark.parametrize("kind", PATHS)
def test_what_is_written_reads_back(kind):
    quoted = ODD.replace('"', '""')
    rows = (
        "a.jpg,0,0,200,100,cat",
        f'a.jpg,1.25,2.5,30.125,40,"{quoted}"',
        "sub/b.c.png,5,5,9,9,007",
    )
    crowd = crowd_of(*rows, "empty.jpg,,,,,")
    for _ in range(2):  # the second time, over the first
        check_writable(PATHS[kind], kind)
        write(crowd, kind)
    back = read_crowd(PATHS[kind])
    assert_allclose(back.boxes * ((200, 100) * 2 if kind == "yolo" else 1), crowd.boxes, atol=1e-6)
    assert back.labels.values().tolist() == ["cat", ODD, "007"]
    stems = [name.removesuffix(".jpg").removesuffix(".png") for name in back.image_names]
    assert stems == ["a", "empty", "sub/b.c"]


@pytest.mark.parametrize("kind", PATHS)
def test_a_format_that_needs_sizes_says_so(kind):
    crowd = crowd_of(
        "a.jpg,0.1,0.1,0.5,0.5,cat" if kind == "coco" else "a.jpg,1,1,5,5,cat", size=""
    )
    with pytest.raises(ValueError, match=r"needs the size of a\.jpg.*--photos"):
        write(crowd, kind)
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_yolo_and_voc_as_their_tools_expect_them():
    crowd = crowd_of("a.jpg,20,10,60,30,dog", "a.jpg,150,-10,210,50,cat")
    write(crowd, "yolo")
    rows = [
        [*map(float, line.split())] for line in Path("out/labels/a.txt").read_text().splitlines()
    ]
    assert rows == [[1, 0.2, 0.2, 0.2, 0.2], [0, 0.875, 0.25, 0.25, 0.5]]
    assert Path("out/classes.txt").read_text() == "cat\ndog\n"
    write(crowd, "voc")
    assert files() == ["Annotations/a.xml", "ImageSets/Main/train.txt", "labelmap.txt"]
    root = ElementTree.parse("out/Annotations/a.xml")
    assert [edge.text for edge in root.iterfind("object/bndbox/*")][:6] == [
        "21",
        "11",
        "60",
        "30",
        "151",
        "1",
    ]
    assert (root.findtext("filename"), root.findtext("size/width")) == ("a.jpg", "200")


@pytest.mark.parametrize("classes", ["zebra\nyak\nant\n", None])
def test_yolo_keeps_its_class_numbers_and_needs_no_sizes(classes):
    Path("ann").mkdir()
    Path("ann/a.txt").write_text("2 0.5 0.5 0.25 0.25")
    if classes:
        Path("ann/classes.txt").write_text(classes)
    write(read_crowd("ann"), "yolo")
    assert Path("out/labels/a.txt").read_text().startswith("2 0.5")
    assert Path("out/classes.txt").read_text() == (classes or "0\n1\n2\n")


@pytest.mark.parametrize(
    ("images", "expected"),
    [
        (["../../up.jpg", "x/../../y.jpg"], ["up.txt", "x/_/_/y.txt"]),
        (["/data/one/a.jpg", "/data/two/a.jpg"], ["one/a.txt", "two/a.txt"]),
        (["s3://bucket/a.jpg", "b?.jpg"], ["a.txt", "b_.txt"]),
    ],
)
def test_names_stay_inside_the_folder(images, expected):
    write(crowd_of(*(f"{image},1,1,5,5,cat" for image in images)), "yolo")
    assert files()[2:] == [f"labels/{name}" for name in expected]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a.jpg,1,1,5,5,cat", "A.png,1,1,5,5,cat"], "would share one file"),
        (["a.jpg,300,1,305,5,cat"], "lies outside a.jpg"),
        (["a.jpg,1,1,5,5,c\x01t"], "control character"),
    ],
)
@pytest.mark.parametrize("kind", ["yolo", "voc"])
def test_a_failed_write_leaves_the_earlier_output(rows, message, kind):
    write(crowd_of("old.jpg,1,1,5,5,cat"), kind)
    before = files()
    with pytest.raises(ValueError, match=message):
        write(crowd_of(*rows), kind)
    assert files() == before


def test_only_our_own_unedited_files_are_replaced():
    write(crowd_of("old.jpg,1,1,5,5,cat"), "yolo")
    Path("out/notes.md").write_text("mine")
    write(crowd := crowd_of("new.jpg,1,1,5,5,cat"), "yolo")
    assert files() == ["classes.txt", "data.yaml", "labels/new.txt", "notes.md"]
    Path("out/labels/new.txt").write_text("")
    with pytest.raises(ValueError, match=r"has labels/new\.txt, which .* was edited since"):
        write(crowd, "yolo")


def test_label_studio_gets_addresses_disputes_and_a_setup():
    write(crowd_of("a b.jpg,20,10,60,30,cat"), "label-studio", image_url="/data/local-files/?d=p/")
    [task] = json.loads(Path("out.json").read_text())
    address = "/data/local-files/?d=p/a%20b.jpg"
    assert task["data"] == {"image": address, "dispute": 0, "needs_viewer": True}
    [region] = task["annotations"][0]["result"]
    assert [region["value"][key] for key in ("x", "y", "width", "height")] == [10, 10, 20, 20]
    tag = ElementTree.parse("out.label_config.xml").find("RectangleLabels")
    assert tag.attrib == {"name": region["from_name"], "toName": region["to_name"]}
    assert [label.get("value") for label in tag] == ["cat"]


@pytest.mark.parametrize("kind", ["coco", "coco-results"])
def test_fused_boxes_keep_their_scores(kind):
    result = rk.aggregate_boxes([[1, 2, 5, 9]], [42], labels=[7], scores=[0.25])
    write_table("out.json", result, format=kind)
    check_writable("out.json", kind)
    back = read_crowd("out.json")
    assert [*back.boxes[0], *back.scores, *back.image_names] == [1, 2, 5, 9, 0.25, "42"]
