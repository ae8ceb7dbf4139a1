"""Object masks in videos: DAVIS's J and F."""

from regionkit.foreground.video.evaluate import evaluate_video
from regionkit.foreground.video.result import VideoResult

__all__ = ["VideoResult", "evaluate_video"]
