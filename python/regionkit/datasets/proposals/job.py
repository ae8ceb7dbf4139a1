"""The job that a proposal run gives the runner."""

import inspect
import traceback
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeAlias

import numpy as np

from regionkit._results import plain
from regionkit._tables import printable
from regionkit.datasets.proposals.sources import Source, identify
from regionkit.io.files import FileError, blaming
from regionkit.io.images import read_photo
from regionkit.io.names import usual_id
from regionkit.io.proposals.record import PhotoProposals
from regionkit.proposals import selective_search

# A photo's proposals, or the reason that it failed.
Outcome: TypeAlias = PhotoProposals | str


@dataclass(frozen=True)
class Search:
    """The job: a photo's name and path give its outcome."""

    options: dict[str, Any]
    ignore_exif: bool

    def settings(self) -> dict[str, Any]:
        """Check the options, and return all that decides the boxes."""
        # A bad option is one error now, and not a failure of every photo.
        selective_search(np.zeros((8, 8, 3), np.uint8), **self.options)
        arguments = inspect.signature(selective_search).bind_partial(**self.options)
        arguments.apply_defaults()
        others = {"ignore_exif": self.ignore_exif, "regionkit": version("regionkit")}
        return dict(plain(arguments.arguments | others))

    def __call__(self, item: tuple[str, str]) -> Outcome:
        """Search one photo."""
        name, path = item
        try:
            with blaming(path):
                photo = read_photo(path, upright=not self.ignore_exif)
                found = selective_search(photo, **self.options)
        except FileError as error:
            return str(error)
        except Exception as error:  # a bug of ours should not cost the other photos
            where = traceback.extract_tb(error.__traceback__)[-1]
            return printable(
                f"internal error in regionkit while it searched {path}: {error!r} "
                f"at {where.filename}:{where.lineno}"
            )
        size = photo.shape[1], photo.shape[0]
        return PhotoProposals(name, found.boxes, found.scores, size, usual_id(name))

    def with_source(self, item: tuple[str, str]) -> tuple[Outcome, Source | None]:
        """Identify the file first, so that a change during the search shows up later."""
        try:
            source = identify(item[1])
        except FileError as error:
            return str(error), None
        return self(item), source
