"""Label Studio's JSON export: tasks, each with the work of several people."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from regionkit._base.errors import InputError
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.details import size_details
from regionkit.io.crowd.label_studio_images import ImageNamer, Target, target_of
from regionkit.io.crowd.submissions import (
    NO_SIZE,
    UNUSABLE,
    Annotation,
    Size,
    Submissions,
    coordinates,
    rectangle,
    size_of,
)
from regionkit.io.documents import reading

RECTANGLES = ("rectangle", "rectanglelabels")
OTHER_SHAPES = ("polygon", "ellipse", "keypoint", "brush", "bitmask", "vector", "videorectangle")
TASK = "a Label Studio task (export as JSON, not JSON-MIN)"


def parse_label_studio(tasks: list[Any], named: Mapping[str, str]) -> Crowd:
    """Read each person's last submission of each task. A skipped task does not count as seen."""
    namer = ImageNamer(named.get("image"))
    for number, task in enumerate(tasks, 1):
        with reading(f"task {number}", TASK):
            namer.survey(task["data"], map(target_of, _regions(_finished(task))))

    work = Submissions()
    known_sizes: dict[str, Size] = {}
    for number, task in enumerate(tasks, 1):
        with reading(f"task {number}", TASK):
            submissions = _finished(task)
            regions = list(_regions(submissions))
            images = namer.names(task, set(map(target_of, regions)))
            sizes = {target_of(r): size for r in regions if (size := _size(r)) is not NO_SIZE}
            known_sizes |= {images[target]: size for target, size in sizes.items()}
            for submission in submissions:
                drawn: dict[str, list[Annotation]] = {image: [] for image in images.values()}
                for target, annotation in _annotations(submission, sizes):
                    drawn[images[target]].append(annotation)
                for image, annotations in drawn.items():
                    work.add(image, _person(submission), annotations, task.get("id", number))
    return work.crowd(image_details=size_details(known_sizes.items()))


def _finished(task: dict[str, Any]) -> list[Any]:
    submissions = task["completions" if "completions" in task else "annotations"]
    done = (a for a in submissions if not (a.get("was_cancelled") or a.get("skipped")))
    return sorted(done, key=lambda submission: submission.get("updated_at") or "")


def _regions(submissions: list[Any]) -> Iterator[dict[str, Any]]:
    """Yield the results that are shapes; others, such as choices, only describe something."""
    for submission in submissions:
        for result in submission["result"]:
            if (
                result["type"] in RECTANGLES
                or result["type"].removesuffix("labels") in OTHER_SHAPES
            ):
                yield result


def _person(submission: dict[str, Any]) -> str:
    person = submission.get("completed_by")
    if isinstance(person, dict):
        person = person["id"]
    # One task's submissions are different people's, even where the export does not say whose.
    return f"annotation {submission['id']}" if person is None else str(person)


def _annotations(
    submission: dict[str, Any], sizes: dict[Target, Size]
) -> Iterator[tuple[Target, Annotation]]:
    """Yield an annotation for each label of each region."""
    # A Rectangle tag's labels come in further results, which have the same id.
    described: dict[tuple[Any, str], list[Any]] = defaultdict(list)
    for result in submission["result"]:
        if result["type"] in ("labels", "choices", "taxonomy") and "id" in result:
            described[result["id"], result["type"]] += result["value"].get(result["type"]) or []
    for region in _regions([submission]):
        target, key = target_of(region), region.get("id")
        if region["type"] not in RECTANGLES:
            yield target, UNUSABLE
            continue
        if target not in sizes:
            raise InputError("has no original_width, to turn its percentages into pixels")
        size = _size(region)
        size = sizes[target] if size is NO_SIZE else size
        labels = [
            *(region["value"].get("rectanglelabels") or ()),
            *described.get((key, "labels"), ()),
        ]
        # Beside a label, choices are attributes, such as "occluded".
        labels = labels or [*described[key, "choices"], *map("/".join, described[key, "taxonomy"])]
        for label in dict.fromkeys(map(str, labels)) or [None]:
            yield target, _rectangle(region["value"], label, size)


def _size(region: dict[str, Any]) -> Size:
    return size_of(region.get("original_width"), region.get("original_height"))


def _rectangle(value: dict[str, Any], label: str | None, size: Size) -> Annotation:
    """Convert from percentages. The rotation is about the upper-left corner."""
    percentages = [value.get(key) for key in ("x", "y", "width", "height")]
    if None in percentages:
        return UNUSABLE
    *shares, degrees = coordinates([*percentages, value.get("rotation") or 0])
    x, y, width, height = (share * side / 100 for share, side in zip(shares, size * 2, strict=True))
    return rectangle((x, y, x + width, y + height), degrees, label, size, pivot=(x, y))
