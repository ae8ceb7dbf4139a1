import csv
import json

import pytest

from regionkit.io.crowd import read_crowd
from regionkit.io.files import FileError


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


BOX = {"x": 10, "y": 20, "width": 20, "height": 10}


@pytest.fixture
def read(tmp_path):
    def read(*rows, **columns):
        """Each row is a name, its session, and a mapping from tasks to their answers."""
        with (tmp_path / "export.csv").open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["user_name", "metadata", "annotations", "workflow_id", "subject_ids"])
            for name, session, tasks, *workflow in rows:
                answers = [{"task": task, "value": value} for task, value in tasks.items()]
                table.writerow(
                    [
                        name,
                        json.dumps({"session": session}),
                        json.dumps(answers),
                        *(workflow or [1]),
                        7,
                    ]
                )
        return read_crowd(tmp_path / "export.csv", columns=columns).aggregate()

    return read


@pytest.mark.parametrize(
    ("name", "sessions", "votes"),
    [
        ("not-logged-in-5f", "abc", 3),
        ("not-logged-in-5f", "aba", 2),
        ("not-logged-in-5f", [None] * 3, 3),
        ("ann", "abc", 1),
    ],
)
def test_visitors_behind_one_address(read, name, sessions, votes):
    rows = ((name, session, {"T0": [BOX | {"tool": 0}]}) for session in sessions)
    assert read(*rows).votes.tolist() == [votes]


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ((None, None), ["T0 tool 0", "T1 tool 0"]),
        (("Box", "Box"), ["T0 tool 0: Box", "T1 tool 0: Box"]),
        (("body", "head"), ["body", "head"]),
    ],
)
def test_each_task_has_its_own_tools(read, names, labels):
    tasks = {f"T{at}": [BOX | {"tool": 0, "tool_label": name}] for at, name in enumerate(names)}
    assert sorted(read(("p", 1, tasks), ("q", 2, tasks)).labels) == labels


@pytest.mark.parametrize(("other", "images"), [("seal", ["7/1", "7/2"]), ("penguin", ["7"])])
def test_people_who_were_asked_for_something_else(read, other, images):
    names = {1: "penguin", 2: other}
    rows = [
        (p, p, {"T0": [BOX | {"tool": 0, "tool_label": names[w]}]}, w)
        for p, w in enumerate([1, 2, 2, 2])
    ]
    result = read(*rows)
    assert (result.images.tolist(), set(result.support)) == (images, {1})


def test_times_in_a_video(read):
    rows = [(p, p, {"T0": [BOX | {"toolIndex": 0, "displayTime": p / 4}]}) for p in (1, 2)]
    with pytest.raises(FileError, match="subject 7 is a video with boxes at several times"):
        read(*rows)
    assert read(*rows, frame="displayTime").images.tolist() == ["7@0.25", "7@0.5"]
    assert read(*rows, frame="").votes.tolist() == [2]


def test_a_crop_is_a_box(read):
    result = read(("p", 1, {"T0": BOX}), ("q", 2, {"T0": BOX}), ("r", 3, {"T0": None}))
    assert (result.boxes.tolist(), result.support.tolist()) == ([[10, 20, 30, 30]], [2 / 3])
