"""Reading and searching one photo: the unit of work of a proposal run."""

import inspect
import traceback
from typing import Any, TypeAlias

import numpy as np

from regionkit import __version__
from regionkit._base.arrays import Array
from regionkit._base.results import plain
from regionkit._base.tables import printable
from regionkit.io.files import FileError, blaming
from regionkit.io.images import read_photo
from regionkit.io.names import usual_id
from regionkit.io.pages import check_page_options
from regionkit.proposals import Proposals, selective_search
from regionkit.proposals.folder.changes import file_signature
from regionkit.proposals.formats.record import PhotoProposals
from regionkit.proposals.modes import resolve_mode
from regionkit.proposals.ranking import resolve_ranking

# A photo's proposals, or the reason that it failed.
Outcome: TypeAlias = PhotoProposals | str
READING_OPTIONS = ("page", "channel_axis")  # for `read_photo`; all others are for the search
# These describe one photo, so their defaults are not among a run's settings.
FROM_THE_FILE = ("image", "value_range", "channel_axis", "has_alpha")


class SearchJob:
    """A picklable callable that turns a photo's name and path into its `Outcome`."""

    def __init__(self, options: dict[str, Any], ignore_exif: bool) -> None:
        # A ranking's file is read once, so that every photo and every worker gets the same one.
        ranking = options.get("ranking")
        if ranking is None:
            ranking = resolve_mode(options.get("mode", "fast")).ranking
        self.ranking = resolve_ranking(ranking)
        self.options: dict[str, Any] = options | {"ranking": self.ranking}
        self.ignore_exif = ignore_exif
        self.reading = {name: options[name] for name in READING_OPTIONS if name in options}

    def settings(self) -> dict[str, Any]:
        """Check the options, and return every setting that affects the boxes."""
        # A bad option is one error now, and not a failure of every photo.
        self._search(np.zeros((8, 8, 3), np.uint8))
        check_page_options(**self.reading)
        parameters = inspect.signature(selective_search).parameters
        defaults = {name: p.default for name, p in parameters.items() if name not in FROM_THE_FILE}
        ranking = "random" if self.ranking == "random" else f"fitted {self.ranking.digest()}"
        others = {"ranking": ranking, "ignore_exif": self.ignore_exif, "regionkit": __version__}
        return dict(plain(defaults | self.options | others))

    def __call__(self, item: tuple[str, str]) -> Outcome:
        """Search one photo."""
        name, path = item
        try:
            with blaming(path):
                photo = read_photo(path, upright=not self.ignore_exif, **self.reading)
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

    def with_signature(self, item: tuple[str, str]) -> tuple[Outcome, tuple[str, str] | None]:
        """Also return the file's signature, from before the search so that no change is missed."""
        try:
            signature = file_signature(item[1])
        except FileError as error:
            return str(error), None
        return self(item), signature

    def _search(self, photo: Array) -> Proposals:
        """Search a photo from `read_photo`, which has its bands last and no alpha."""
        options = {name: x for name, x in self.options.items() if name not in READING_OPTIONS}
        return selective_search(photo, **options, channel_axis=-1, has_alpha=False)
