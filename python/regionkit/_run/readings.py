"""How a run's files were read, where that is not simply as they are stored."""

from collections import Counter
from collections.abc import Iterable

from regionkit._base.alpha import SETTLE_ALPHA
from regionkit.io.files import FileError


class Readings:
    """Counts the files of one side by the way that each was read, and keeps an example of each."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, str] = {}

    def add(self, path: str, ways: Iterable[str]) -> None:
        """Note a file."""
        for way in ways:
            self.counts[way] += 1
            self.examples.setdefault(way, path)

    def check_alpha(self) -> None:
        """Refuse files of both kinds: an opaque one may be a full mask, or alpha mark no data."""
        if self.counts["alpha"] and self.counts["colours"]:
            raise FileError(
                f"{self.examples['alpha']} seems to hold its mask in its alpha, but "
                f"{self.examples['colours']} in its colours: {SETTLE_ALPHA}"
            )
