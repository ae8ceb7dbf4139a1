"""Which image a Label Studio region lies on. An export does not hold the setup that says so."""

from collections import defaultdict
from collections.abc import Iterable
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
        self._values: dict[str, set[str]] = defaultdict(set)  # of each key, in all tasks
        self._photo_keys: set[str] = set()

    def survey(self, data: dict[str, Any], targets: Iterable[Target]) -> None:
        """Take note of a task. All tasks must be surveyed before any is named."""
        self._tags.update(tag for tag, _ in targets)
        for key, value in data.items():
            texts = _texts(value)
            self._values[key].update(["\n".join(texts)] if texts else ())
            if any(text.partition("?X-")[0].lower().endswith(PHOTO_SUFFIXES) for text in texts):
                self._photo_keys.add(key)

    def names(self, task: dict[str, Any], drawn_on: set[Target]) -> dict[Target, str]:
        """Name each image of a task. One that the data does not name gets the task's id."""
        names: dict[Target, str] = {}
        for tag, key in self._key_of_tag.items():
            value = task["data"].get(key)
            if isinstance(value, list):
                names |= {(tag, index): text for index, text in enumerate(_texts(value))}
            elif value:
                names[tag, None] = str(value)
        for tag, index in drawn_on - names.keys():
            parts = task["id"], tag if len(self._tags) > 1 else None, index
            names[tag, index] = "#".join(str(part) for part in parts if part is not None)
        return names or {("image", None): str(task["id"])}

    @cached_property
    def _key_of_tag(self) -> dict[str, str]:
        if len(self._tags) > 1:
            return {tag: tag for tag in sorted(self._tags) if self._values.get(tag)}
        [tag] = self._tags or ["image"]
        if self._key in self._values:
            return {tag: self._key}
        keys = sorted(k for k in {tag, "image", *self._photo_keys} if self._values.get(k))
        # A picture that every task shows is an example, if another one changes.
        keys = [key for key in keys if len(self._values[key]) > 1] or keys
        keys = [key for key in (tag, "image") if key in keys][:1] or keys
        if len(keys) > 1:
            raise InputError(
                f"which of {listing(keys)} is the image that people drew on? "
                "Say so with --columns image=NAME"
            )
        return {tag: keys[0]} if keys else {}


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return items if all(isinstance(item, str) for item in items) else []
