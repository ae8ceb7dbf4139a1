import pytest

from regionkit.semantic.formats.class_tables import (
    read_class_names,
    read_colour_table,
    read_label_map,
)


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "table.txt").write_bytes(text.encode())
        return str(tmp_path / "table.txt")

    return write


@pytest.mark.parametrize(
    "text",
    [
        "0 0 0\tVoid\n128 64 1\t\troad 2\n",
        "\ufeffR;G;B;Name\r\n0;0;0;Void\r\n;;;\r\n128;64;1;road 2;\r\n",
        'name,r,g,b\nVoid, 0, 0, 0\n"road 2",128,64,1',
        "Colours, exported 2024-01-02\n\n(0, 0, 0) Void\n(128, 64, 1) road 2",
        "# label:color_rgb:parts:actions\nVoid:0,0,0::\nroad 2:128,64,1::",
        "Void:0,0,0::\nroad 2:128,64,1:kerb,lane:wet",
        "#000000 Void\n#804001 road\xa02",
        "Version 2, of 2 classes\n0 0 0 Void\n128 64 1 road 2",
        '"0","0","0","Void"\n"128","64","1","road 2"',
        "Classes\nname, blue, green, red, checked\nVoid,0,0,0,yes\nroad 2,1.0,64.0,128.0,",
        "ID;Class name;R;G;B;A\n1;road 2;128;64;1;255\n0;Void;0;0;0;0",
        ",name,r,g,b\n0,Void,0,0,0\n1,road 2,128,64,1",
        "class,name,color\n1,road 2,(128, 64, 1)\n0,Void,#000000",
        "id r g b name\n1 128 64 1 road 2\n0 0 0 0 Void",
        "0 Void 0 0 0 255\n1 road 2 128 64 1 255",
        "0 0 0 255 Void\n128 64 1 255 road 2",
    ],
)
def test_a_colour_table_as_people_save_it(written, text):
    assert read_colour_table(written(text)) == (["Void", "road 2"], {0: 0, 0x804001: 1})


def test_a_name_may_hold_a_comma(written):
    text = '0 0 0 wall, brick\n0,0,1,"wall, stone"'
    assert read_colour_table(written(text)).names == ["wall, brick", "wall, stone"]


def test_names_that_need_their_numbers(written):
    table = read_colour_table(written("Class 1 255 0 0\nClass 2 0 255 0"))
    assert table == (["Class 1", "Class 2"], {0xFF0000: 0, 0x00FF00: 1})


def test_rows_with_one_name_are_one_class(written):
    table = read_colour_table(written("0 0 1 car\n0 0 2\n0 0 3 car"))
    assert table == (["car", "#000002"], {1: 0, 2: 1, 3: 0})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0 0 a\n0 0 0 b", "line 2: another class"),
        ("0 0 256 a", "line 1: .* up to 255"),
        ("0 0 a\n1 1 1 b", "line 1: expected"),
        ("a,1,NaN,1\nb,2,2,2", "line 1: expected"),
        ("0 0 0 a\nsky", "line 2: expected"),
        ("70 128 64 128 road", "four numbers"),
        ("0 1 2 3 road\n0 4 5 6 car", "four numbers"),
        ("road,128,64,128,7", "four numbers .* name the columns"),
        ("name,r,g,b\na,1,NaN,1", "line 2: expected a colour"),
        ("id,name,rgb\n0,a,#000000\n,b,#000001", "line 3: expected a class's id"),
        ("id,name,rgb\n0,a,#000000\n0,b,#000001", "line 3: another class .* id 0"),
        ("0 a #000000\n1 a #000001", "one name two ids"),
        ("0 a #000000\n99999999999 b #000001", "line 2: ids go up to 9999"),
        ("0 0 0\tVoid\tchecked", "too many columns"),
        ("0,0,0,wall,brick", "too many columns"),
        ("B G R name\n1 2 3 a", "order R, G, B"),
        ("road 128 64 128 7\ncar 0 0 142 26", "four numbers"),
        ("0 0 0 255 sky\n1 255 0 255 car", "four numbers"),
        ("", "no rows"),
        ("a" * 1000, "longer than"),
    ],
)
def test_a_doubtful_colour_table_is_refused(written, text, message):
    with pytest.raises(ValueError, match=f"table.txt.*{message}"):
        read_colour_table(written(text))


@pytest.mark.parametrize(
    ("ids", "names", "labels"),
    [
        ((1, 3, 255), ["Void", "a", None, "b"], [1, 3, 0]),
        ((1, 0, -1), ["b", "a", "Void"], [1, 0, 2]),
        ((2, 1, 0), ["unlabelled", "b", "a"], [2, 1, 0]),
    ],
)
def test_ids_number_the_classes(written, ids, names, labels):
    text = "id,name,r,g,b\n{},a,0,0,1\n{},b,0,0,2\n{},unlabelled,0,0,3".format(*ids)
    assert read_colour_table(written(text)) == (names, dict(enumerate(labels, 1)))


@pytest.mark.parametrize(
    "text",
    [
        "sky\nwall, brick\nlabel",
        '\ufeffClass name\r\nsky\r\n"wall, brick"\r\nlabel\r\n',
        "__ignore__\nsky\nwall, brick\nlabel",
        "0: sky\n2: label\n1: wall, brick\n255: void",
        "Our classes\n0. sky\n1. wall, brick\n2. label",
        "0 sky\n2 label\n1 wall, brick",
        '# label:color_rgb:parts:actions\nsky:0,0,0::\n"wall, brick":1,2,3::\nlabel:4,5,6::',
        '["sky", "wall, brick", "label"]',
        '{"2": "label", "0": "sky", "1": "wall, brick", "255": "ignore"}',
        '{\n"label": 2,\n"sky": 0,\n"wall, brick": 1\n}',
        '{"num_labels": 3, "id2label": {"0": "sky", "1": "wall, brick", "2": "label"}}',
        "label\t2\nsky\t0\nwall, brick\t1",
        "Round 2\nIdx\tRatio\tName\n1\t0.2\twall, brick\n0\t0.7\tsky\n2\t0.1\tlabel",
    ],
)
def test_class_names_as_people_save_them(written, text):
    assert read_class_names(written(text)) == ["sky", "wall, brick", "label"]


@pytest.mark.parametrize(
    "names",
    [
        ["20 km/h", "30 km/h"],
        ["none", "1 lane"],
        ["0", "1"],
        ["background", "0 star", "1 star"],
        ["0 star", "1 star"],
    ],
)
def test_a_number_in_a_name_is_no_id(written, names):
    assert read_class_names(written("\n".join(names))) == names


@pytest.mark.parametrize(("text", "message"), [("1 sky\n2 wall", "no class 0"), ("", "no names")])
def test_doubtful_class_names_are_refused(written, text, message):
    with pytest.raises(ValueError, match=f"table.txt: has {message}"):
        read_class_names(written(text))


def test_a_first_line_that_could_be_a_title_or_a_class(written):
    text = "none\n0 to 5\n1 or more"
    with pytest.raises(ValueError, match="line 1: could be a title or the first class"):
        read_class_names(written(text))
    assert read_class_names(written(f"# {text}")) == ["to 5", "or more"]
    assert read_class_names(written(f"name\n{text}")) == text.splitlines()


@pytest.mark.parametrize("text", ['{"a": [1]}', '{"road": "grey"}', '["a", 1]', '{"0": "a"'])
def test_other_json_is_not_taken_for_names(written, text):
    with pytest.raises(ValueError, match=r"table\.txt: (must hold a list|does not hold class)"):
        read_class_names(written(text))


def test_the_ignored_row_of_a_cvat_label_map_is_void(written):
    table = read_colour_table(written("background:0,0,0::\ncat:128,0,0::\nignored:224,224,192::"))
    assert (table.names, table.void_class()) == (["background", "cat", "ignored"], 2)


def test_label_maps(written):
    expected = {255: 1, -1: None}
    assert read_label_map("255:1, -1:void") == expected
    assert read_label_map(written("old;new\n255;1\n\n-1\tVoid\n")) == expected
    assert read_label_map(written("Map of 2024\n255.0,1.0\n-1.0,void")) == expected
    assert read_label_map(written("name,trainId,id\ncar,1,255\nplate,void,-1")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1:2\n1:3", "maps 1 twice"),
        ("1:2\n3", "expected an old and a new value"),
        ("old,new\nNaN,2\n3,4", "expected an old and a new value"),
        ("NaN,2\n3,4", "expected an old and a new value"),
        ("new_id old_id\n1 2", "the old value must come first"),
    ],
)
def test_a_doubtful_label_map_is_refused(written, text, message):
    with pytest.raises(ValueError, match=message):
        read_label_map(written(text))
