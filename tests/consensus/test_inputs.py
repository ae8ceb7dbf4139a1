"""What `aggregate_boxes` accepts and refuses, and the views of its result."""

import json
import pickle
import signal

import numpy as np
import pytest

import regionkit as rk

BOXES = np.array([[1, 2, 30, 40], [2, 2, 31, 41], [60, 60, 90, 99], [1, 3, 30, 42]])
IDS = {"images": ["007"] * 3 + ["7"], "annotators": list("pqpq"), "labels": ["a", "a", None, "b"]}
EXPECTED = rk.aggregate_boxes(BOXES, **IDS)


def unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize("dtype", ["u1", ">i2", "u8", "f2", ">f4", "f8", "g"])
@pytest.mark.parametrize(
    "arrange", [np.asfortranarray, unaligned, lambda a: a.repeat(2, 1)[:, ::2], np.ndarray.tolist]
)
def test_boxes_of_any_type_and_layout(dtype, arrange):
    assert rk.aggregate_boxes(arrange(BOXES.astype(dtype)), **IDS) == EXPECTED


@pytest.mark.parametrize("dtype", ["?", "i1", ">u8", "f4", "U5", ">U5", "S5", "O", "T"])
@pytest.mark.parametrize("arrange", [np.array, lambda a: a.repeat(2)[::2], list, tuple])
def test_ids_of_any_type_and_layout(dtype, arrange):
    images = np.array([1, 1, 1, 0]).astype(dtype)
    result = rk.aggregate_boxes(BOXES, arrange(images))
    assert result.images.tolist() == images[[3, 0, 0]].tolist()


def test_ids_stay_as_written():
    assert EXPECTED.images.tolist() == ["007", "007", "7"]
    huge = [2**70, 2**70 + 1, -1, 2**63]
    assert rk.aggregate_boxes(BOXES, huge).images.tolist() == sorted(huge)


def test_inputs_are_not_changed():
    boxes = BOXES[:, [2, 3, 0, 1]].astype(float, order="C")
    assert rk.aggregate_boxes(boxes, **IDS) == EXPECTED
    assert (boxes == BOXES[:, [2, 3, 0, 1]]).all()


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames_in_and_out(library):
    frames = pytest.importorskip(library)
    table = frames.DataFrame(IDS | dict(zip("abcd", BOXES.T, strict=True)))
    seen = table[["images", "annotators"]]
    result = rk.aggregate_boxes(table[list("abcd")], *(table[name] for name in IDS), seen)
    assert result == EXPECTED
    assert rk.aggregate_boxes(BOXES, **IDS, seen=table[["annotators", "images"]]) == EXPECTED
    merged = frames.DataFrame(result.to_columns())
    assert list(merged.columns)[:7] == ["image", "x1", "y1", "x2", "y2", "label", "support"]
    assert (merged["image"] == "007").sum() == 2
    assert frames.DataFrame(result.to_dict()["table"]).shape == merged.shape
    assert len(frames.DataFrame(result.dropped.to_columns())) == 0
    for part in result.annotators, result.review:
        assert (
            len(frames.DataFrame(part.to_dict())) == len(frames.DataFrame(part.to_columns())) == 2
        )


def test_tensors():
    torch = pytest.importorskip("torch")
    boxes = torch.tensor(BOXES, dtype=torch.float32, requires_grad=True)
    assert rk.aggregate_boxes(boxes, torch.tensor([0, 0, 0, 1])).votes.tolist() == [2, 1, 1]


@pytest.mark.parametrize("ids", [{}, {"images": [], "annotators": [], "labels": [], "seen": []}])
@pytest.mark.parametrize("boxes", [[], np.zeros((0, 4))])
def test_no_boxes(boxes, ids):
    result = rk.aggregate_boxes(boxes, **ids)
    assert (result.boxes.shape, result.group.shape) == ((0, 4), (0,))
    assert "consensus boxes" in str(result)


def test_the_result_prints_pickles_and_is_strict_json():
    assert [EXPECTED.members(row).tolist() for row in range(3)] == [[0, 1], [2], [3]]
    assert pickle.loads(pickle.dumps(EXPECTED)) == EXPECTED
    assert json.loads(json.dumps(EXPECTED.to_dict(), allow_nan=False))["labels"] == ["a", None, "b"]
    assert "Annotators, best first" in str(EXPECTED)
    assert "Most disputed images" in EXPECTED._repr_html_()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e300, "x", "5", None])
def test_a_bad_coordinate_names_its_row(bad):
    boxes = BOXES.tolist()
    boxes[2][1] = bad
    with pytest.raises((ValueError, TypeError), match=r"boxes.* row 2"):
        rk.aggregate_boxes(boxes)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"boxes": BOXES[:, :3]}, r"shape \(N, 4\)"),
        ({"boxes": [[1, 2, 3, 4], [1, 2]]}, "boxes must be rows of four numbers"),
        ({"boxes": BOXES > 0}, "not booleans"),
        ({"images": [1, 2]}, "images has 2 entries for 4 boxes"),
        ({"images": "abcd"}, "images must be one column"),
        ({"images": [1, 1, np.nan, 1]}, "images has no id in row 2"),
        ({"images": np.ma.masked_equal([1, 2, 1, 1], 2)}, "images has no id in row 1"),
        ({"annotators": np.array(["p", "", "q", "r"])}, "annotators has no id in row 1"),
        ({"annotators": [1, "1", 2, 3]}, "annotators must hold only text or only numbers"),
        ({"seen": [(7, "p")]}, "images with seen must hold only text or only numbers"),
        ({"seen": ["ab", "cd"]}, r"seen must hold \(image, annotator\) pairs"),
        ({"seen": [("7", "p", 1)]}, r"seen must hold \(image, annotator\) pairs"),
        ({"seen": [("7", "p")], "annotators": None}, "seen needs both"),
        ({"fusion": "weighted", "annotators": None}, "need annotators"),
        ({"fusion": "best"}, "fusion must be one of"),
        ({"min_support": 40}, "min_support must be"),
        ({"iou": 50}, "iou must be"),
        ({"rotated": BOXES}, r"rotated must have shape \(4, 4, 2\)"),
        ({"rotated": np.full((4, 4, 2), np.inf)}, "rotated, row 0"),
        ({"gold": BOXES}, "gold_images goes with gold"),
        ({"gold": BOXES, "gold_images": ["other"] * 4}, "gold has no box"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rk.aggregate_boxes(**{"boxes": BOXES, **IDS, **arguments})


@pytest.mark.parametrize(
    ("count", "limit"), [(20_001, "20,000 boxes"), (4_500, "10,000,000 pairs")]
)
def test_a_cluster_past_the_limit_is_refused(count, limit):
    with pytest.raises(ValueError, match=f"image a.jpg: more than {limit}"):
        rk.aggregate_boxes(np.tile(BOXES[0], (count, 1)), ["a.jpg"] * count, np.arange(count))


@pytest.mark.posix
def test_ctrl_c_stops_a_long_call():
    images = np.arange(1_000_000) // 2000
    boxes = np.tile(BOXES[0].astype(float), (len(images), 1))
    # Signals that wait for the core to end are handled as one, so a third shows that it listens.
    heard = []

    def interrupt_at_third(*_):
        heard.append(True)
        if len(heard) == 3:
            raise KeyboardInterrupt

    usual = signal.signal(signal.SIGVTALRM, interrupt_at_third)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.15, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            rk.aggregate_boxes(boxes, images)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)


@pytest.mark.parametrize("library", ["pandas", "polars"])
class TestDataFrames:
    @staticmethod
    def frame(library, names):
        return pytest.importorskip(library).DataFrame(
            dict(zip(names.split(), BOXES.T, strict=True))
        )

    @pytest.mark.parametrize(
        "names", ["xmin ymin xmax ymax", "box_x1 box_y1 box_x2 box_y2", "left top right bottom"]
    )
    def test_corners_are_read(self, library, names):
        assert rk.aggregate_boxes(self.frame(library, names), **IDS) == EXPECTED

    @pytest.mark.parametrize(
        "names", ["x y w h", "cx cy Width Height", "xmin xmax ymin ymax", "left right top bottom"]
    )
    def test_other_forms_are_not_taken_for_corners(self, library, names):
        with pytest.raises(ValueError, match="boxes must have the columns x1, y1, x2, y2"):
            rk.aggregate_boxes(self.frame(library, names), **IDS)

    def test_a_box_in_each_cell(self, library):
        column = pytest.importorskip(library).Series(BOXES.tolist())
        assert rk.aggregate_boxes(column, **IDS) == EXPECTED

    def test_each_table_in_to_dict_makes_a_frame(self, library):
        content = rk.aggregate_boxes(BOXES, **IDS, min_support=1).to_dict()
        tables = "table", "dropped", "annotators", "review"
        frames = [pytest.importorskip(library).DataFrame(content[name]) for name in tables]
        assert list(map(len, frames)) == [2, 1, 2, 2]
        assert content["dropped"]["members"] == [[2]]


def test_the_summary_says_when_nobody_shares_an_image():
    result = rk.aggregate_boxes(BOXES[:2], ["a", "a.jpg"], ["p", "q"])
    assert "No two people share an image" in str(result)
    assert "No two people" not in str(EXPECTED)
