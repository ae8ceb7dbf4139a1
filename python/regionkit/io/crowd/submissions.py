"""What the readers of labelling tools share: collecting annotations, and rotated rectangles."""

import math
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit.consensus.columns import MAX_COORDINATE, bad_coordinates
from regionkit.io.crowd.crowd import Crowd

Box: TypeAlias = tuple[float, float, float, float]
Point: TypeAlias = tuple[float, float]
Size: TypeAlias = tuple[float, float]  # width and height
NO_SIZE = math.nan, math.nan


class Annotation(NamedTuple):
    """Something that a person drew."""

    box: Box
    label: str | None = None
    rotated: list[Point] | None = None  # the corners of the rectangle that `box` was put around
    image_size: Size = NO_SIZE  # as the tool showed it to this person
    score: float = math.nan


UNUSABLE = Annotation((0, 0, 0, 0))


class Submissions:
    """Collects what each person drew on each image."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str | None, Hashable], list[Annotation]] = {}
        self._replaced: list[tuple[tuple[str, str | None, Hashable], list[Annotation]]] = []

    def add(
        self, image: str, person: str | None, annotations: list[Annotation], task: Hashable = None
    ) -> None:
        """Record a viewing. It replaces that person's last, whose boxes are then left out."""
        key = image, person, task
        if earlier := self._latest.get(key):
            self._replaced.append((key, [UNUSABLE] * len(earlier)))
        self._latest[key] = annotations

    def crowd(self, **details: Any) -> Crowd:
        """Return all the work as flat columns."""
        viewings = [*self._latest.items(), *self._replaced]
        images = Ids.of([key[0] for key, _ in viewings], "images")
        people = Ids.of([key[1] for key, _ in viewings], "annotators")
        owners = np.repeat(
            np.arange(len(viewings)), [len(annotations) for _, annotations in viewings]
        )
        annotations = [annotation for _, drawn in viewings for annotation in drawn]
        rotated = None
        if rows := [row for row, annotation in enumerate(annotations) if annotation.rotated]:
            rotated = np.full((len(annotations), 4, 2), np.nan)
            rotated[rows] = [annotations[row].rotated for row in rows]
        scores = np.array([annotation.score for annotation in annotations], np.float64)
        return Crowd(
            np.array([annotation.box for annotation in annotations], np.float64).reshape(-1, 4),
            images.take(owners),
            people.take(owners),
            Ids.of([annotation.label for annotation in annotations], "labels"),
            images,
            people,
            rotated=rotated,
            image_sizes=np.array(
                [annotation.image_size for annotation in annotations], np.float64
            ).reshape(-1, 2),
            scores=None if np.isnan(scores).all() else scores,
            **details,
        )


def coordinates(values: Iterable[Any]) -> list[float]:
    """Return numbers, or their text, as finite floats."""
    numbers = [float(value) for value in values]
    if not all(abs(number) <= MAX_COORDINATE for number in numbers):
        raise InputError(bad_coordinates(np.array(numbers)))
    return numbers


@lru_cache(1024)  # Label Studio gives it again for every box
def size_of(width: Any, height: Any) -> Size:
    """Read an image's size. Tools write nothing, 0 or 1 for one that they do not know."""
    width, height = coordinates([width or 0, height or 0])
    return (width, height) if max(width, height) > 1 and min(width, height) > 0 else NO_SIZE


def rectangle(
    box: Box, degrees: float, label: str | None, size: Size = NO_SIZE, pivot: Point | None = None
) -> Annotation:
    """Return the upright box around `box` turned clockwise about `pivot`, by default its centre."""
    x1, y1, x2, y2 = box
    if not degrees or x1 == x2 or y1 == y2:
        return Annotation(box, label, None, size)
    x0, y0 = pivot or ((x1 + x2) / 2, (y1 + y2) / 2)
    # Rounding makes right angles exact, and hides the last bit, which differs between CPUs.
    cos, sin = (round(wave(math.radians(degrees)), 12) for wave in (math.cos, math.sin))
    offsets = [(x - x0, y - y0) for x, y in ((x1, y1), (x2, y1), (x2, y2), (x1, y2))]
    corners = [(x0 + x * cos - y * sin, y0 + x * sin + y * cos) for x, y in offsets]
    xs, ys = zip(*corners, strict=True)
    return Annotation((min(xs), min(ys), max(xs), max(ys)), label, corners, size)
