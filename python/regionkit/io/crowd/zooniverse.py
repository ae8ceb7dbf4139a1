"""Zooniverse's classification export: a table with a volunteer's answers, as JSON, in each row."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from regionkit._base.errors import InputError
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.submissions import UNUSABLE, Annotation, Submissions, coordinates, rectangle
from regionkit.io.delimited import Cells
from regionkit.io.documents import parse_json, reading

COLUMNS = ("subject_ids", "user_name", "workflow_id", "annotations")
METADATA = "metadata"
VISITOR = "not-logged-in-"  # followed by a hash of the network address
TIME = "displayTime"  # how far into a video a shape was drawn


class Tool(NamedTuple):
    """Each task of a workflow numbers its own tools from 0."""

    workflow: str
    task: str
    kind: str  # such as "tool 0" or "crop"
    name: str | None


class Shape(NamedTuple):
    """An annotation, and where it belongs."""

    annotation: Annotation
    tool: Tool
    frame: int
    time: float | None


class Classification(NamedTuple):
    """One row."""

    subject: str
    person: str
    workflow: str
    shapes: list[Shape]


def parse_zooniverse(cells: Cells, named: Mapping[str, str]) -> Crowd:
    """Read the rectangles of each volunteer's last classification of each subject.

    An image is named by its subject id; later frames of a subject are `id#1`, `id#2` and so on.
    """
    classifications = list(_classifications(cells))
    if "frame" not in named:
        _check_one_moment(classifications)
    labels = _labels(classifications)
    classifications = _by_question(classifications, labels)

    def image_of(subject: str, shape: Shape) -> str:
        frame = f"#{shape.frame}" if shape.frame else ""
        return subject + frame + (f"@{shape.time}" if named.get("frame") and shape.time else "")

    images: dict[str, set[str]] = defaultdict(set)
    for subject, _, _, shapes in classifications:
        images[subject].update([subject], (image_of(subject, shape) for shape in shapes))
    work = Submissions()
    for subject, person, workflow, shapes in classifications:
        drawn: dict[str, list[Annotation]] = {image: [] for image in sorted(images[subject])}
        for shape in shapes:
            annotation = shape.annotation._replace(label=labels.get(shape.tool))
            drawn[image_of(subject, shape)].append(annotation)
        for image, annotations in drawn.items():
            work.add(image, person, annotations, workflow)
    return work.crowd()


def _classifications(cells: Cells) -> Iterator[Classification]:
    columns = [cells.filled(name).values().tolist() for name in COLUMNS]
    notes = cells.texts[METADATA].values() if METADATA in cells.texts else [None] * len(cells.rows)
    visits: dict[tuple[str, str, str], dict[Hashable, int]] = defaultdict(dict)
    rows = zip(cells.rows.tolist(), *columns, notes, strict=True)
    for row, subject, person, workflow, answers, metadata in rows:
        with reading(f"row {row}", "Zooniverse annotations"):
            shapes = list(_shapes(parse_json(answers), workflow, ""))
            if person.startswith(VISITOR):
                # A whole classroom shares one address, so only one session is one person.
                sessions = visits[person, subject, workflow]
                session = parse_json(metadata or "{}").get("session") or row
                if earlier := sessions.setdefault(session, len(sessions)):
                    person = f"{person}#{earlier + 1}"
        yield Classification(subject, person, workflow, shapes)


def _shapes(answers: list[Any], workflow: str, task: str) -> Iterator[Shape]:
    """Find the drawn shapes among the answers. A combo task holds further tasks."""
    for answer in answers:
        if not isinstance(answer, dict):
            continue
        value = answer.get("value")
        if "tool" in answer or "toolIndex" in answer:
            kind = f"tool {answer.get('tool', answer.get('toolIndex'))}"
            yield _shape(answer, Tool(workflow, task, kind, answer.get("tool_label")))
        elif isinstance(value, list):
            yield from _shapes(value, workflow, str(answer.get("task", task)))
        elif isinstance(value, dict) and {"x", "y", "width", "height"} <= value.keys():
            yield _shape(value, Tool(workflow, str(answer.get("task", task)), "crop", None))


def _shape(drawn: dict[str, Any], tool: Tool) -> Shape:
    centred = "x_center" in drawn
    keys = ("x_center", "y_center") if centred else ("x", "y")
    values = [drawn.get(key) for key in (*keys, "width", "height")]
    frame = int(drawn.get("frame") or 0)
    if None in values:  # another shape, or a click that never became a rectangle
        return Shape(UNUSABLE, tool, frame, None)
    x, y, width, height, degrees = coordinates([*values, drawn.get("angle") or 0])
    if centred:
        x, y = x - width / 2, y - height / 2
    time = None if drawn.get(TIME) is None else float(drawn[TIME])
    return Shape(rectangle((x, y, x + width, y + height), degrees, None), tool, frame, time)


def _check_one_moment(classifications: list[Classification]) -> None:
    times: dict[str, float] = {}
    for subject, _, _, shapes in classifications:
        for time in (shape.time for shape in shapes if shape.time is not None):
            if times.setdefault(subject, time) != time:
                raise InputError(
                    f"subject {subject} is a video with boxes at several times. Give --columns "
                    f"frame={TIME} to make each time an image, or frame= to merge across times"
                )


def _labels(classifications: list[Classification]) -> dict[Tool, str]:
    """Label each tool that drew rectangles by its name or, if that tells nothing, its number."""
    tools, shared_names = set(), set()
    for classification in classifications:
        used = {shape.tool for shape in classification.shapes if shape.annotation is not UNUSABLE}
        tools |= used
        shared_names |= {a.name for a, b in combinations(used, 2) if a.name == b.name}
    labels = {tool: str(tool.name) for tool in tools if tool.name and tool.name not in shared_names}
    numbered = tools - labels.keys()
    several_tasks = len({tool.task for tool in numbered}) > 1
    several_workflows = len({tool.workflow for tool in numbered}) > 1
    for tool in numbered:
        name = f"{tool.task} {tool.kind}" if several_tasks else tool.kind
        name += f": {tool.name}" if tool.name else ""
        labels[tool] = f"workflow {tool.workflow} {name}" if several_workflows else name
    return labels


def _by_question(rows: list[Classification], labels: dict[Tool, str]) -> list[Classification]:
    """People who were asked for other things, or for no boxes, do not vote against a box."""
    asked, workflows = defaultdict(set), defaultdict(set)
    for tool, label in labels.items():
        asked[tool.workflow].add(label)
    rows = [row for row in rows if row.workflow in asked or not asked]
    for row in rows:
        workflows[row.subject].add(row.workflow)
    split = {
        s
        for s, ws in workflows.items()
        if asked and not set.intersection(*map(asked.__getitem__, ws))
    }
    return [
        row._replace(subject=f"{row.subject}/{row.workflow}") if row.subject in split else row
        for row in rows
    ]
