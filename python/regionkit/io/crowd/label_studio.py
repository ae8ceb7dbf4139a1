"""Label Studio's JSON export: tasks, each with the annotations of several people."""

from typing import Any

from regionkit._errors import InputError
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.submissions import UNUSABLE, Box, Mark, Submissions, coordinates, turned
from regionkit.io.documents import reading
from regionkit.io.images import PHOTO_SUFFIXES

# Results of the second kind are regions but not boxes. All others, such as choices, are not marks.
RECTANGLES = ("rectangle", "rectanglelabels")
OTHER_SHAPES = ("polygon", "ellipse", "keypoint", "brush", "bitmask", "vector", "videorectangle")


def parse_label_studio(tasks: list[Any]) -> Crowd:
    """Read each person's last annotation of each task. A skipped task does not count as seen."""
    work, details = Submissions(), {}
    for number, task in enumerate(tasks, 1):
        with reading(f"task {number}", "a Label Studio task (export as JSON, not JSON-MIN)"):
            image = _image_name(task)
            annotations = task["completions" if "completions" in task else "annotations"]
            done = [a for a in annotations if not (a.get("was_cancelled") or a.get("skipped"))]
            sized = (r for a in done for r in a["result"] if r.get("original_width"))
            if first := next(sized, None):
                width, height = first["original_width"], first["original_height"]
                details[image] = {"width": width, "height": height}
            for annotation in sorted(done, key=lambda a: a.get("updated_at") or ""):
                marks = _marks(annotation["result"], first)
                work.add(image, _person(annotation), marks)
    return work.crowd(image_details=details)


def _image_name(task: dict[str, Any]) -> str:
    """Find the image among the task's data, whose keys each project chooses."""
    data = task["data"]
    texts = (value for value in data.values() if isinstance(value, str))
    photos = (text for text in texts if text.lower().endswith(PHOTO_SUFFIXES))
    return str(data.get("image") or next(photos, None) or task["id"])


def _person(annotation: dict[str, Any]) -> str:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person["id"]
    # One task's annotations are different people's, even where the export does not say whose.
    return f"annotation {annotation['id']}" if person is None else str(person)


def _marks(results: list[Any], sized: dict[str, Any] | None) -> list[Mark]:
    # A Rectangle tag's labels come in a second result, which has the same id.
    labels = {r.get("id"): r["value"]["labels"] for r in results if r["type"] == "labels"}
    marks = []
    for result in results:
        if "item_index" in result:
            raise InputError("has several images, which cannot be told apart")
        if result["type"] in RECTANGLES:
            source = result if result.get("original_width") else sized
            if source is None:
                raise InputError("has no original_width, to turn its percentages into pixels")
            names = result["value"].get("rectanglelabels") or labels.get(result.get("id"))
            marks.append((_box(result["value"], source), str(names[0]) if names else None))
        elif result["type"].removesuffix("labels") in OTHER_SHAPES:
            marks.append(UNUSABLE)
    return marks


def _box(value: dict[str, Any], sized: dict[str, Any]) -> Box:
    """Convert from percentages. The rotation is about the upper-left corner."""
    percentages = [value.get(key) for key in ("x", "y", "width", "height")]
    if None in percentages:
        return UNUSABLE[0]
    *size, degrees = coordinates(
        [sized["original_width"], sized["original_height"], value.get("rotation") or 0]
    )
    shares = zip(coordinates(percentages), size * 2, strict=True)
    x, y, width, height = (percent * whole / 100 for percent, whole in shares)
    return turned((x, y, x + width, y + height), degrees, (x, y))
