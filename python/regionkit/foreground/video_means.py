"""Averaging within each video, and then over the videos."""

from typing import Any, Literal, TypeAlias

from regionkit.foreground.exact_means import ExactMeans
from regionkit.foreground.measures.measure import Values

Average: TypeAlias = Literal["images", "videos"]


class VideoMeans:
    """The mean of the videos' means. All of one video's frames must come before the next's."""

    def __init__(self, shapes: dict[str, tuple[int, ...]], keep_each: bool) -> None:
        self.count = 0
        self.each: list[Values] | None = [] if keep_each else None
        self._shapes = shapes
        self._over_videos, self._over_frames = ExactMeans(shapes), ExactMeans(shapes)
        self._video, self._frames = "", 0

    def add(self, video: str, values: Values) -> None:
        """Add one frame's values."""
        if video != self._video:
            self._end_video()
        self._video = video
        self._over_frames.add(values)
        self._frames += 1

    def means(self) -> Any:
        """End the last video, and return the means by name."""
        self._end_video()
        return self._over_videos.means(self.count)

    def _end_video(self) -> None:
        if not self._frames:
            return
        record = self._over_frames.means(self._frames)
        means = {name: record[name].copy() for name in self._shapes}
        self._over_videos.add(means)
        if self.each is not None:
            self.each.append(means)
        self.count += 1
        self._over_frames, self._frames = ExactMeans(self._shapes), 0
