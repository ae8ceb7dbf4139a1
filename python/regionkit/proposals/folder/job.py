"""The job that a proposal run gives the runner."""

import inspect
import traceback
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.results import plain
from regionkit._base.tables import printable
from regionkit.io.files import FileError, blaming
from regionkit.io.images import read_photo
from regionkit.io.names import usual_id
from regionkit.io.pages import check_page_options
from regionkit.proposals import Proposals, selective_search
from regionkit.proposals.folder.sources import Source, identify
from regionkit.proposals.formats.record import PhotoProposals

# A photo's proposals, or the reason that it failed.
Outcome: TypeAlias = PhotoProposals | str
READING_OPTIONS = ("page", "channel_axis")  # for `read_photo`; all others are for the search
# A file settles these, so their defaults are no settings of a run.
FROM_THE_FILE = ("image", "value_range", "channel_axis", "has_alpha")


@dataclass(frozen=True)
class Search:
    """The job: a photo's name and path give its outcome."""

    options: dict[str, Any]
    ignore_exif: bool

    def settings(self) -> dict[str, Any]:
        """Check the options, and return all that decides the boxes."""
        # A bad option is one error now, and not a failure of every photo.
        self._search(np.zeros((8, 8, 3), np.uint8))
        check_page_options(**self._reading())
        parameters = inspect.signature(selective_search).parameters
        defaults = {name: p.default for name, p in parameters.items() if name not in FROM_THE_FILE}
        others = {"ignore_exif": self.ignore_exif, "regionkit": version("regionkit")}
        return dict(plain(defaults | self.options | others))

    def __call__(self, item: tuple[str, str]) -> Outcome:
        """Search one photo."""
        name, path = item
        try:
            with blaming(path):
                photo = read_photo(path, upright=not self.ignore_exif, **self._reading())
                found = self._search(photo)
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

    def _reading(self) -> dict[str, Any]:
        return {name: x for name, x in self.options.items() if name in READING_OPTIONS}

    def _search(self, photo: Array) -> Proposals:
        """A photo from a file has its bands last, and its alpha is gone."""
        options = {name: x for name, x in self.options.items() if name not in READING_OPTIONS}
        return selective_search(photo, **options, channel_axis=-1, has_alpha=False)
