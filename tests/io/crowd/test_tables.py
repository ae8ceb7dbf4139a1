"""CSV, TSV and Parquet, read and written."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit.io.crowd import read_crowd, write_table
from regionkit.io.files import FileError

CLEAN = """image,annotator,x1,y1,x2,y2,label
007,ann,10.5,20,1110.5,220,café
007,bob,12,21,100,223.25,
7,cy,,,,,
"""
EXPECTED = [
    [[10.5, 20, 1110.5, 220], [12, 21, 100, 223.25]],
    ["007", "007"],
    ["ann", "bob"],
    ["café", None],
    ["7"],
    ["cy"],
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def contents(crowd):
    ids = crowd.images, crowd.annotators, crowd.labels, crowd.seen_images, crowd.seen_annotators
    return [np.asarray(column).tolist() for column in (crowd.boxes, *ids)]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "crowd.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return contents(read_crowd(tmp_path / "crowd.csv", **options))

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + EUROPEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line ending": CLEAN.strip(),
    "header case": CLEAN.replace("image,annotator,x1", "Image ID,WORKER_ID,X1 (px)"),
    "title rows": "Boxes of the user study; round 2\n,,,\n\n" + CLEAN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "short rows": CLEAN.replace(",\n", "\n").replace(",,,,", ""),
    "saved by R": CLEAN.replace(",,,,", ",NA,NA,NA,NA"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "\n".join('"' + line.replace(";", '","') + '"' for line in EUROPEAN.splitlines()),
    "thousands commas": CLEAN.replace("1110.5", '"1,110.5"'),
    "thousands points": EUROPEAN.replace("1110", "1.110"),
    "thousands spaces": EUROPEAN.replace("1110", "1\N{NO-BREAK SPACE}110"),
    "exponents": CLEAN.replace("220", "+2.2E+02"),
}


@pytest.mark.parametrize("how", SAVED)
def test_tables_as_people_save_them(read, how):
    assert read(SAVED[how]) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "x_min,y_min,x_max,y_max\n1,2,11,22",
        "filename,width,height,class,xmin,ymin,xmax,ymax\na,640,480,c,1,2,11,22",
        "XMin,XMax,YMin,YMax\n1,11,2,22",
        "left,top,right,bottom\n1,2,11,22",
        "x0,y0,x1,y1\n1,2,11,22",
        "x,y,width,height\n1,2,10,20",
        "image,width,height,x,y,w,h\na,640,480,1,2,10,20",
        "bbox_x,bbox_y,bbox_width,bbox_height\n1,2,10,20",
        "x_center,y_center,w,h\n6,12,10,20",
    ],
)
def test_usual_spellings(read, text):
    assert read(text)[0] == [[1, 2, 11, 22]]


def test_named_columns(read):
    roles = {"image": "Bild", "annotator": "wer", "x1": "a", "y1": "b", "x2": "c", "y2": "d"}
    text = CLEAN.replace("image,annotator,x1,y1,x2,y2", "Bild,Wer,a,b,c,d")
    assert read(text, columns=roles) == EXPECTED
    assert read(CLEAN, columns={"annotator": ""})[2] == [None, None]
    with pytest.raises(FileError, match="has no column who"):
        read(CLEAN, columns={"annotator": "who"})


@pytest.mark.parametrize(
    ("text", "x2"),
    [
        ("x1,y1,x2,y2\n1,2,3.125,4", 3.125),
        ("x1;y1;x2;y2\n1;2;3,125;4", 3.125),
        ("x1;y1;x2;y2\n1.000;2.000;3.125;4.000", 3.125),
        ("x1;y1;x2;y2\n1.5;2;3.125;4", 3.125),
    ],
)
def test_three_decimals(read, text, x2):
    assert read(text)[0][0][2] == x2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("21", "inf"), "row 3, column y1: 'inf' is not a finite number"),
        (CLEAN.replace("21", "NaN"), "row 3: some of its coordinates are empty"),
        ("Title\n\n" + CLEAN.replace("21", "2 1"), "row 5, column y1: '2 1' is not"),
        (CLEAN.replace("21", "1e99"), "row 3: coordinates must be finite and within"),
        (CLEAN.replace("21", ""), "row 3: some of its coordinates are empty"),
        (CLEAN.replace("bob", ""), "row 3: has no annotator"),
        (CLEAN.replace("10.5", "10,5"), "row 2: has more cells than the header"),
        (CLEAN.replace("bob", '"bob'), "row 3: a quote is never closed"),
        (CLEAN.replace("100", '"1,100"'), "row 3: '1,100' may hold a decimal mark or a thousands"),
        ("x1;y1;x2;y2\n1;2;1.100;4", "row 2: '1.100' may hold a decimal mark or a thousands"),
        (CLEAN.replace("image", "Bild"), "is one of its columns Bild the image"),
        (CLEAN.replace("annotator", "who drew"), "is one of its columns who drew the annotator"),
        (CLEAN.replace("label", "X1"), "has two columns named x1"),
        (CLEAN.replace("label", "x3"), "has the columns x3 beside"),
        (CLEAN.replace("label", "Angle"), "rows are rotated"),
        (CLEAN.encode().replace(b"21", b"\xff"), "row 3, column y1"),
        ("", "has no header"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_errors_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(FileError, match=rf"crowd\.csv: .*{message}"):
        read(text)


names = st.lists(st.text("a7 ,;\t\r\n\"'=-é", min_size=1, max_size=6), min_size=1, max_size=8)


@given(names, st.sampled_from([".csv", ".tsv"]))
def test_any_id_is_written_as_text_and_read_back(tmp_path, images, suffix):
    result = rk.aggregate_boxes([[0.1, 1e-7, 1e6 / 3, 5]] * len(images), images)
    write_table(path := tmp_path / f"out{suffix}", result)
    assert contents(read_crowd(path, lookalikes="keep"))[:2] == [
        result.boxes.tolist(),
        result.images.tolist(),
    ]
    text = io.StringIO(path.read_bytes().decode(), newline="")
    rows = list(csv.reader(text, delimiter="," if suffix == ".csv" else "\t"))
    assert [len(row) for row in rows] == [11] * (len(result) + 1)
    assert not any(row[0].startswith("=") for row in rows)


@given(names, st.sampled_from(["\n", "\r\n"]))
def test_reads_what_the_csv_module_writes(read, labels, ending):
    labels, text = [f"a{label}a" for label in labels], io.StringIO()
    rows = [["x1", "y1", "x2", "y2", "label"], *([1, 2, 3, 4, label] for label in labels)]
    csv.writer(text, lineterminator=ending, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    assert read(text.getvalue(), lookalikes="keep")[3] == labels


@pytest.mark.parametrize(("role", "column"), [("image", 1), ("annotator", 2), ("label", 3)])
@pytest.mark.parametrize(
    ("usual", "odd"),
    [("ann", "Ann"), ("ann", "ann."), ("ann", " ann"), ("ann", "\uff41nn"), ("12", "12.0")],
)
def test_ids_typed_in_two_ways(read, role, column, usual, odd):
    text = f"{role},x1,y1,x2,y2\n" + "".join(f'"{name}",1,2,3,4\n' for name in (odd, usual, usual))
    with pytest.raises(FileError, match=rf"crowd\.csv: the {role}s .* --lookalikes"):
        read(text)
    assert read(text, lookalikes="merge")[column] == [usual] * 3
    assert read(text, lookalikes="keep")[column] == [odd, usual, usual]


def test_spellings_are_compared_across_files(read, tmp_path):
    (seen := tmp_path / "seen.csv").write_text("image,annotator\n007,Ann\n7,ann\n")
    with pytest.raises(FileError, match=r"seen\.csv: the annotators 'Ann', 'ann'"):
        read(CLEAN, seen=seen)
    assert read(CLEAN, seen=seen, lookalikes="merge")[5] == ["cy", "ann", "ann"]


def test_an_accent_is_the_same_however_it_is_stored(read):
    text = CLEAN + "8,ann,1,2,3,4,cafe\u0301\n9,ann,1,2,3,4,café"
    assert read(text)[3] == ["café", None, "café", "café"]


def test_seen_file(read, tmp_path):
    seen = tmp_path / "seen.csv"
    seen.write_text("Annotator;Image;n\ndee;007;0\n")
    assert read(CLEAN, seen=seen)[4:] == [["7", "007"], ["cy", "dee"]]
    with pytest.raises(FileError, match=r"seen\.csv: .*do not say who drew them"):
        read(CLEAN, seen=seen, columns={"annotator": ""})
    seen.write_text("image,annotator\n007.jpg,dee\n")
    with pytest.raises(FileError, match=r"seen\.csv: the images '007', '007\.jpg'"):
        read(CLEAN, seen=seen)
    assert read(CLEAN, seen=seen, lookalikes="merge")[4] == ["7", "007"]
    seen.write_text("image,annotator\nphoto 7,dee\n")
    with pytest.raises(FileError, match=r"seen\.csv: names images such as photo 7"):
        read(CLEAN, seen=seen)


def test_parquet(tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "image": pa.array(["007", "007", "7"]).dictionary_encode(),
        "annotator": ["ann", "bob", "cy"],
        "x1": pa.array([10.5, 12, None], pa.float32()),
        "y1": [20, 21, None],
        "x2": ["1110.5", "100", None],
        "y2": [220, 223.25, None],
        "label": ["café", None, None],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "crowd.parquet")
    crowd = read_crowd(path)
    assert contents(crowd) == EXPECTED
    write_table(path, result := crowd.aggregate())
    assert pq.read_table(path)["x2"].to_pylist() == result.boxes[:, 2].tolist()
    for bad, message in (["1", "wide", None], ", column x2"), ([1, np.nan, None], ": some of"):
        pq.write_table(pa.table(columns | {"x2": bad}), path)
        with pytest.raises(FileError, match=f"row 2{message}"):
            read_crowd(path)
    path.write_text("not Parquet")
    with pytest.raises(FileError, match=r"crowd\.parquet"):
        read_crowd(path)


def test_viewings_under_other_names_would_halve_the_support(read, tmp_path):
    (tmp_path / "seen.csv").write_text("image,annotator\n007,A1\n007,B2\n007,C3\n")
    with pytest.raises(FileError, match=r"seen\.csv: names annotators such as A1, B2"):
        read(CLEAN, seen=tmp_path / "seen.csv")
