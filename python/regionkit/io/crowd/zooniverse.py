"""Zooniverse's classification export: a table with a volunteer's answers, as JSON, in each row."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.submissions import UNUSABLE, Mark, Submissions, coordinates, turned
from regionkit.io.delimited import Cells
from regionkit.io.documents import reading

COLUMNS = ("subject_ids", "user_name", "workflow_id", "annotations")


def parse_zooniverse(cells: Cells) -> Crowd:
    """Read the rectangles of each volunteer's last classification of each subject.

    An image is named by its subject id; later frames of a subject are `id#1`, `id#2` and so on.
    """
    columns = [cells.filled(name).values().tolist() for name in COLUMNS]
    classifications = []
    frames: dict[str, set[int]] = defaultdict(lambda: {0})
    drawing = set()
    for row, subject, person, workflow, answers in zip(cells.rows.tolist(), *columns, strict=True):
        marks = defaultdict(list)
        with reading(f"row {row}", "Zooniverse annotations"):
            for shape in _shapes(json.loads(answers)):
                marks[int(shape.get("frame") or 0)].append(mark := _mark(shape))
                if mark is not UNUSABLE:
                    drawing.add(workflow)
        frames[subject].update(marks)
        classifications.append((subject, person, workflow, marks))

    work = Submissions()
    for subject, person, workflow, marks in classifications:
        # Answering a workflow that asks for no rectangles is no vote against a box.
        if workflow in drawing or not drawing:
            for frame in frames[subject]:
                work.add(f"{subject}#{frame}" if frame else subject, person, marks[frame], workflow)
    return work.crowd()


def _shapes(answers: list[Any]) -> Iterator[dict[str, Any]]:
    """Find the drawn shapes among the answers. A combo task holds further tasks."""
    for answer in answers:
        if not isinstance(answer, dict):
            continue
        if "tool" in answer or "toolIndex" in answer:
            yield answer
        elif isinstance(answer.get("value"), list):
            yield from _shapes(answer["value"])


def _mark(shape: dict[str, Any]) -> Mark:
    centred = "x_center" in shape
    keys = ("x_center", "y_center") if centred else ("x", "y")
    values = [shape.get(key) for key in (*keys, "width", "height")]
    if None in values:  # another shape, or a click that never became a rectangle
        return UNUSABLE
    x, y, width, height, degrees = coordinates([*values, shape.get("angle") or 0])
    if centred:
        x, y = x - width / 2, y - height / 2
    label = shape.get("tool_label") or f"tool {shape.get('tool', shape.get('toolIndex'))}"
    return turned((x, y, x + width, y + height), degrees), str(label)
