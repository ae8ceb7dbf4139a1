"""Which image a Label Studio region lies on. An export does not hold the setup that says so."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.images import PHOTO_SUFFIXES

# The name of an Image tag and, if that shows a list of images, a place in the list.
Target: TypeAlias = tuple[str, int | None]


def target_of(region: dict[str, Any]) -> Target:
    """Return what a region was drawn on."""
    return region.get("to_name", "image"), region.get("item_index")


class ImageNamer:
    """Finds images among the tasks' data, whose keys each project chooses. `key` is the user's."""

    def __init__(self, key: str | None) -> None:
        self._key = key
        self._tags: set[str] = set()
        self._values: dict[str, set[str]] = defaultdict(set)  # the photos of each key, in all tasks

    def survey(self, data: dict[str, Any], targets: Iterable[Target]) -> None:
        """Take note of a task. All tasks must be surveyed before any is named."""
        self._tags.update(tag for tag, _ in targets)
        for key, value in data.items():
            if photos := list(_photos(value, any_text=key in ("image", self._key, *self._tags))):
                self._values[key].add("+".join(photos))

    def names(self, task: dict[str, Any], drawn_on: set[Target]) -> dict[Target, str]:
        """Name each image of a task. One that no key names is called after the whole task."""
        names: dict[Target, str] = {}
        for tag, key in self._key_of_tag.items():
            value = task["data"].get(key)
            if isinstance(value, list):
                names |= {(tag, at): text for at, text in enumerate(_photos(value, any_text=True))}
            elif value:
                names[tag, None] = str(value)
        # A task's id is the last resort, since it means nothing in another file.
        photos = list(_photos(task["data"]))
        whole = "+".join(photos) or str(task.get("id"))
        for tag, index in drawn_on - names.keys():
            parts = whole, tag if len(self._tags) > 1 and len(photos) != 1 else None, index
            names[tag, index] = "#".join(str(part) for part in parts if part is not None)
        return names or {("image", None): whole}

    @cached_property
    def _key_of_tag(self) -> dict[str, str]:
        if len(self._tags) > 1:
            return {tag: tag for tag in sorted(self._tags) if tag in self._values}
        [tag] = self._tags or ["image"]
        if self._key in self._values:
            return {tag: self._key}
        keys = sorted(self._values)
        # A picture that every task shows is an example, if another one changes.
        keys = [key for key in keys if len(self._values[key]) > 1] or keys
        keys = [key for key in (tag, "image") if key in keys][:1] or keys
        keys = [key for key in keys if _is_photo(min(self._values[key]))] or keys
        if len(keys) > 1:
            raise InputError(
                f"which of {listing(keys)} is the image that people drew on? "
                "Say so with --columns image=NAME"
            )
        return {tag: keys[0]} if keys else {}


def _photos(value: Any, any_text: bool = False) -> Iterator[str]:
    """Yield the file names and addresses of photos, at any depth."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _photos(item, any_text)
    elif isinstance(value, str) and (any_text or _is_photo(value) or re.match(r"\w+://|/", value)):
        yield value


def _is_photo(text: str) -> bool:
    return any(part.lower().endswith(PHOTO_SUFFIXES) for part in text.split("?"))
