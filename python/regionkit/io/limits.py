"""The size past which an image file is refused before it is decoded."""

from regionkit._errors import InputError

MAX_PIXELS = 500_000_000


def check_pixels(width: int, height: int) -> None:
    """Refuse an image that declares more than `MAX_PIXELS`."""
    if width * height > MAX_PIXELS:
        raise InputError(f"declares {width} x {height} pixels; the limit is {MAX_PIXELS:,}")
