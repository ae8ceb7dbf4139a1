import csv
import json
import pickle

import numpy as np
import pytest

from regionkit.io.files import FileError
from regionkit.proposals.formats import PhotoProposals, read_proposals
from regionkit.proposals.formats.files import FORMATS, write_proposals

BOXES = np.array([[0, 2, 30, 20], [5, 6, 7, 9]], np.int32)
SCORES = np.array([0.7, np.nextafter(np.float32(0.7), 0)], np.float32)
ODD_NAME = '=é/a, "b"'
PHOTOS = [
    PhotoProposals("000000000139", BOXES, SCORES, (40, 30), 139),
    PhotoProposals(ODD_NAME, BOXES + 1, SCORES, (50, 60), ODD_NAME),
]


@pytest.fixture
def written(tmp_path):
    def write(suffix, photos=PHOTOS):
        write_proposals(tmp_path / f"out{suffix}", photos)
        return tmp_path / f"out{suffix}"

    return write


@pytest.mark.parametrize("suffix", [*FORMATS, ".NPZ"])
def test_every_format_gives_back_what_was_written(written, suffix):
    found = read_proposals(written(suffix, [PHOTOS[0], None, PHOTOS[1]]))
    assert list(found) == [photo.id if suffix == ".json" else photo.name for photo in PHOTOS]
    for ours, theirs in zip(PHOTOS, found.values(), strict=True):
        assert theirs.boxes.tolist() == ours.boxes.tolist()
        assert theirs.scores.astype(np.float32).tolist() == ours.scores.tolist()
        assert theirs.id == ours.id
        assert theirs.size == (None if suffix in (".json", ".csv") else ours.size)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_photo_may_have_no_boxes(written, suffix):
    empty = PhotoProposals("empty", BOXES[:0], SCORES[:0], (1, 1), "empty")
    found = read_proposals(written(suffix, [empty, PHOTOS[1]]))
    counts = [len(photo.boxes) for photo in found.values()]
    assert counts == ([2] if suffix in (".json", ".csv") else [0, 2])


def test_detectron2_gets_ids_and_float32_corners(written):
    content = pickle.loads(written(".pkl").read_bytes(), encoding="latin1")
    assert content["ids"] == [139, ODD_NAME]
    order = content["objectness_logits"][0].argsort()[::-1]
    np.testing.assert_array_equal(content["boxes"][0][order], BOXES.astype("f4"), strict=True)


def test_fast_rcnn_gets_inclusive_boxes_in_their_places(written):
    scipy_io = pytest.importorskip("scipy.io")
    cells = scipy_io.loadmat(written(".mat", [None, *PHOTOS]))["boxes"].ravel()
    assert [cell.shape for cell in cells] == [(0, 4), (2, 4), (2, 4)]
    assert cells[1].tolist() == [[3, 1, 20, 30], [7, 6, 9, 7]]


def test_coco_gets_integer_ids_and_extents(written):
    second = json.loads(written(".json").read_text())[1]
    assert second.pop("score") == pytest.approx(0.7)
    assert second == {"image_id": 139, "category_id": 1, "bbox": [5, 6, 2, 3]}


def test_a_name_stays_text_in_a_spreadsheet(written):
    rows = list(csv.reader(written(".csv").read_text("utf-8").splitlines()))
    assert rows[0] == ["image", "x1", "y1", "x2", "y2", "score"]
    assert rows[3][:5] == [f"'{ODD_NAME}", "1", "3", "31", "21"]


def test_a_table_is_read_as_a_spreadsheet_saves_it(tmp_path):
    rows = ["Proposals", "", "Score;Image;X1;Y1;X2;Y2", "0,5;b;1;2;3;4", ";;;;;", "1;007;0;0;1;1"]
    (tmp_path / "a.csv").write_text("\r\n".join([*rows, "0,75;b;5;6;7,5;8"]), "utf-8-sig")
    found = read_proposals(tmp_path / "a.csv")
    assert {name: photo.boxes.tolist() for name, photo in found.items()} == {
        "007": [[0, 0, 1, 1]],
        "b": [[5, 6, 7.5, 8], [1, 2, 3, 4]],
    }


@pytest.mark.parametrize("suffix", FORMATS)
def test_names_that_differ_only_by_spaces_stay_apart(written, suffix):
    photos = [PHOTOS[1]._replace(name=name, id=name) for name in (" a", "a", "a\t", "a ")]
    assert list(read_proposals(written(suffix, photos))) == [photo.name for photo in photos]


@pytest.mark.parametrize(
    ("rows", "foot", "names"),
    [
        (2, "Total,2,4,6,8,0.67", ["a"]),
        (2, "Grand total:,,,,,0.666", ["a"]),
        (2, "Total,,,,,2", ["a"]),
        (12, "b,12,24,36,48,4", ["a", "b"]),
        (2, "total,1,2,3,4,0.333", ["a", "total"]),
        (1, "b,1,2,3,4,0.333", ["a", "b"]),
    ],
)
def test_a_last_row_is_an_image_unless_it_is_a_labelled_total(tmp_path, rows, foot, names):
    lines = ["image,x1,y1,x2,y2,score", *["a,1,2,3,4,0.333"] * rows, foot]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    assert list(found := read_proposals(tmp_path / "a.csv")) == names
    assert len(found["a"].boxes) == rows


@pytest.mark.parametrize(
    ("score", "fault"), [("n/a", ", column score: 'n/a'"), ("", ": has an empty")]
)
def test_a_bad_score_names_its_row(tmp_path, score, fault):
    (tmp_path / "a.csv").write_text(f"image,x1,y1,x2,y2,score\na,0,0,1,1,1\na,0,0,1,1,{score}\n")
    with pytest.raises(FileError, match=rf"a\.csv: row 3{fault}"):
        read_proposals(tmp_path / "a.csv")


def test_a_table_without_scores_is_ranked_by_row_unless_a_column_is_unexplained(tmp_path):
    (path := tmp_path / "a.csv").write_text("file,x,y,w,h\na,5,6,2,3\nb,0,0,1,1\na,1,2,3,4\n")
    assert read_proposals(path)["a"].boxes.tolist() == [[5, 6, 7, 9], [1, 2, 4, 6]]
    for columns, cells in ("quality", "{}"), ("prob,det_score", "{0},{0}"):
        rows = "".join(f"a,5,6,2,3,{cells.format(value)}\n" for value in (0.5, 0.7))
        path.write_text(f"file,x,y,w,h,{columns}\n{rows}")
        with pytest.raises(FileError, match=f"numbers in {columns.replace(',', ', ')} may rank"):
            read_proposals(path)


@pytest.mark.parametrize(
    ("columns", "first", "second", "is_score"),
    [
        ("prob", "0.1", "0.9", True),
        ("det_score", "0.1", "0.9", True),
        ("label,Logit", "cat,-3", "dog,2", True),
        ("det_score,score", "0.9,0.1", "0.1,0.9", True),
        ("label", "1", "2", False),
        ("width,height", "1,1", "2,2", False),
        ("source,version", "edges,3", "colour,3", False),
    ],
)
def test_other_columns_are_a_score_or_are_passed_over(tmp_path, columns, first, second, is_score):
    path = tmp_path / "a.csv"
    path.write_text(f"image,x1,y1,x2,y2,{columns}\na,0,0,1,1,{first}\na,0,0,2,2,{second}\n")
    assert read_proposals(path)["a"].boxes[:, 2].tolist() == ([2, 1] if is_score else [1, 2])


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_name_that_is_not_utf8_spoils_nothing(tmp_path, suffix):
    if suffix == ".mat":
        pytest.importorskip("scipy")
    write_proposals(path := tmp_path / f"a{suffix}", [PHOTOS[0]._replace(name="caf\udce9")])
    [photo] = read_proposals(path).values()
    assert photo.boxes.tolist() == PHOTOS[0].boxes.tolist()


def test_another_tools_pickle_is_ranked_by_score(tmp_path):
    content = {"indexes": np.array([7]), "boxes": [BOXES], "scores": [np.uint8([0, 2])]}
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(content | {"bbox_mode": 1}, 2))
    assert read_proposals(tmp_path / "a.pkl")[7].boxes.tolist() == [[5, 6, 12, 15], [0, 2, 30, 22]]


@pytest.mark.parametrize("suffix", [".npz", ".pkl", ".mat", ".json"])
def test_a_file_cut_short_is_an_error_that_names_it(written, suffix):
    whole = (path := written(suffix)).read_bytes()
    for length in 0, 3, len(whole) // 3, len(whole) - 12:
        path.write_bytes(whole[:length])
        with pytest.raises(FileError, match=path.name):
            read_proposals(path)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failed_write_leaves_the_earlier_file_whole(written, suffix):
    def photos():
        yield PHOTOS[0]
        raise OSError(28, "No space left on device")

    before = (path := written(suffix)).read_bytes()
    with pytest.raises(FileError, match="No space"):
        write_proposals(path, photos())
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
