import json

import pytest

from regionkit.io.files import FileError
from regionkit.io.names import match_names, usual_id
from regionkit.proposals.formats.annotations import read_annotations, read_image_list


def bndbox(x1, y1, x2, y2):
    return f"<bndbox><ymax>{y2}</ymax><xmin>{x1}</xmin><ymin>{y1}</ymin><xmax>{x2}</xmax></bndbox>"


def coco(**changes):
    images = [
        {"id": 7, "file_name": "val\\a.b.JPG", "width": 40, "height": 30},
        {"id": 3, "coco_url": "val2017/000000000003.jpg"},
    ]
    found = [
        {"image_id": 7, "category_id": 1, "bbox": [1.5, 2, 10, 20]},
        {"image_id": 7, "category_id": 1, "bbox": [0, 0, 5, 5], "iscrowd": 1},
    ]
    content = {"images": images, "annotations": found, "categories": [{"id": 1, "name": "cat"}]}
    return json.dumps(content | changes)


def test_voc_counts_from_one_and_leaves_out_parts_and_difficult_objects(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/b.XML").write_text(
        f"""<annotation><size><width>40</width><height>30</height></size>
        <object><part><name>hand</name>{bndbox(2, 2, 3, 3)}</part>
            <name> person </name>{bndbox(1, 5, 40, 20.5)}</object>
        <object><name>dog</name><difficult>1</difficult>{bndbox(1, 1, 9, 9)}</object>
        <object><name>cat</name><difficult>0</difficult>{bndbox(0, 7, 7, 7)}</object>
        </annotation>"""
    )
    [(name, image)] = read_annotations(tmp_path).items()
    assert (name, image.labels, image.size) == ("a/b", ["person", "cat"], (40, 30))
    assert image.boxes.tolist() == [[0, 4, 40, 20.5], [0, 6, 7, 7]]
    assert list(read_annotations(tmp_path / "a/b.XML")) == ["b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_coco_gives_corners_and_leaves_out_crowds(tmp_path, encoding):
    (path := tmp_path / "a.json").write_text(coco(), encoding)
    first, second = read_annotations(path).values()
    assert first.boxes.tolist() == [[1.5, 2, 11.5, 22]]
    assert (first.labels, first.size) == (["cat"], (40, 30))
    assert (second.boxes.shape, second.size) == ((0, 4), None)
    assert read_image_list(path) == {"val/a.b": 7, "000000000003": 3}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", "<annotation>", "no element found"),
        ("a.xml", "<annotations/>", "<annotation>"),
        ("a.xml", "<annotation><object/></annotation>", "xmin"),
        ("a.xml", f"<annotation><object>{bndbox(9, 1, 2, 5)}</object></annotation>", "ends before"),
        ("a.json", "[]", "does not hold COCO"),
        ("a.json", "[" * 100_000, "nested past the limit"),
        ("a.json", "{}", "'images' is missing"),
        ("a.json", coco(annotations=[{"image_id": 9}]), "image 9"),
        ("a.json", coco(annotations=[{"image_id": 7, "bbox": [1, 2]}]), "four numbers"),
        ("a.json", coco(annotations=[{"image_id": 7, "bbox": [1, 2, None, 4]}]), "NaN"),
        ("a.json", coco(images=[{"id": 7, "file_name": name} for name in "ab"]), "same id"),
        ("a.json", coco(images=[{"id": key, "file_name": "a"} for key in (7, 8)]), "named a"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_annotations_name_the_file_and_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(FileError, match=f"{name}: .*{message}"):
        read_annotations(tmp_path / name)


def test_an_image_list_keeps_its_order(tmp_path):
    (path := tmp_path / "val.txt").write_text("my photo.JPG \r\n\r\n000004\r\n", "utf-8-sig")
    assert list(read_image_list(path).items()) == [("my photo", "my photo"), ("000004", "000004")]


def test_only_coco_names_spell_out_an_id():
    names = ["val/000000000139", "COCO_val2014_000000000042", "000004", "2007_000032"]
    assert list(map(usual_id, names)) == [139, 42, "000004", "2007_000032"]


def test_names_match_across_leading_folders_but_not_across_different_ones():
    pairs = match_names(["a", "x/b", "c", "val/d", "x/1"], {"a", "x/a", "b", "y/c", "train/d", 1})
    assert pairs == {"a": "a", "x/b": "b", "c": "y/c"}


@pytest.mark.parametrize("sides", [(["a"], ["x/a", "y/a"]), (["x/a", "y/a"], ["a"])])
def test_doubt_about_a_name_is_an_error(sides):
    with pytest.raises(ValueError, match="cannot tell"):
        match_names(*sides)


def test_real_annotations_have_their_known_objects(real_data):
    for path, count in ("voc/Annotations", 407), ("coco/instances_val2017.json", 318):
        images = read_annotations(real_data / "photos" / path).values()
        assert sum(len(image.boxes) for image in images) == count
