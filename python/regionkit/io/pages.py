"""Which page of a stack, or frame of an animation, is the photo."""

from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike


class StackError(FileError):
    """A file holds several images, and none was chosen."""


def check_page_options(page: int | None = None, channel_axis: int | None = None) -> None:
    """Refuse options that no file could meet."""
    if page is not None:
        whole_number(page, "page")
    if channel_axis is not None:
        whole_number(channel_axis, "channel_axis", -3, 2)
    if page is not None and channel_axis is not None:
        raise InputError("page picks one page, and channel_axis uses all: give one of them")


def choose_page(path: PathLike, page: int | None, count: int, other_ways: str = "") -> int:
    """Return the number of the page to read, of a file that has `count`."""
    if page is None and count > 1:
        raise StackError(
            f"{path}: is a stack of {count:,} pages or frames, but a photo is one image: "
            f"pick one with --page N (page=N), from 0{other_ways}"
        )
    return whole_number(page or 0, "page", 0, count - 1)
