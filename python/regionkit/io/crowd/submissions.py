"""What the readers of labelling tools share: collecting marks, and the box around a rectangle."""

import math
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np

from regionkit._errors import InputError
from regionkit.consensus.columns import LARGEST_COORDINATE, bad_coordinates
from regionkit.consensus.ids import Ids
from regionkit.io.crowd.crowd import Crowd

Box: TypeAlias = tuple[float, float, float, float]
Mark: TypeAlias = tuple[Box, str | None]  # with its label
UNUSABLE: Mark = (0, 0, 0, 0), None


class Submissions:
    """Collects what each person drew on each image."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str | None, Hashable], list[Mark]] = {}
        self._replaced: list[tuple[tuple[str, str | None, Hashable], list[Mark]]] = []

    def add(self, image: str, person: str | None, marks: list[Mark], task: Hashable = None) -> None:
        """Record a viewing. It replaces that person's last one, whose marks are then left out."""
        key = image, person, task
        if earlier := self._latest.get(key):
            self._replaced.append((key, [UNUSABLE] * len(earlier)))
        self._latest[key] = marks

    def crowd(self, **details: Any) -> Crowd:
        """Return all the work as flat columns."""
        viewings = [*self._latest.items(), *self._replaced]
        images = Ids.of([key[0] for key, _ in viewings], "images")
        people = Ids.of([key[1] for key, _ in viewings], "annotators")
        owners = np.repeat(np.arange(len(viewings)), [len(marks) for _, marks in viewings])
        boxes = np.array([box for _, marks in viewings for box, _ in marks], np.float64)
        labels = Ids.of([label for _, marks in viewings for _, label in marks], "labels")
        columns = images.take(owners), people.take(owners), labels, images, people
        return Crowd(boxes.reshape(-1, 4), *columns, **details)


def coordinates(values: Iterable[Any]) -> list[float]:
    """Return numbers, or their text, as finite floats."""
    numbers = [float(value) for value in values]
    if not all(abs(number) <= LARGEST_COORDINATE for number in numbers):
        raise InputError(bad_coordinates(np.array(numbers)))
    return numbers


def turned(box: Box, degrees: float, pivot: tuple[float, float] | None = None) -> Box:
    """Return the upright box around `box` turned clockwise about `pivot`, by default its centre."""
    x1, y1, x2, y2 = box
    if not degrees or x1 == x2 or y1 == y2:
        return box
    x0, y0 = pivot or ((x1 + x2) / 2, (y1 + y2) / 2)
    # Rounding makes right angles exact, and hides the last bit, which differs between CPUs.
    cos, sin = (round(wave(math.radians(degrees)), 12) for wave in (math.cos, math.sin))
    corners = [(x - x0, y - y0) for x in (x1, x2) for y in (y1, y2)]
    xs = [x0 + x * cos - y * sin for x, y in corners]
    ys = [y0 + x * sin + y * cos for x, y in corners]
    return min(xs), min(ys), max(xs), max(ys)
