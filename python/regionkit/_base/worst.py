"""Keeping a run's few worst images, in constant memory."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Generic, TypeVar

Image = TypeVar("Image")
WORST_KEPT = 8


class Worst(Generic[Image]):
    """The images with the lowest scores so far, lowest first. Of equals, the earliest stay."""

    def __init__(self) -> None:
        self._kept: list[tuple[float, Image]] = []

    def admits(self, score: float) -> bool:
        """Tell whether an image with this score would be kept."""
        return len(self._kept) < WORST_KEPT or score < self._kept[-1][0]

    def add(self, score: float, image: Image) -> None:
        """Keep `image` for as long as it is among the worst."""
        if self.admits(score):
            at = bisect_right(self._kept, score, key=lambda kept: kept[0])
            self._kept.insert(at, (score, image))
            del self._kept[WORST_KEPT:]

    def __iter__(self) -> Iterator[Image]:
        return (image for _, image in self._kept)
