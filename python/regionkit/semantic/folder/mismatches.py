"""Refusing predictions of the wrong size, several in one message."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import cast

from regionkit._base.checks import listing
from regionkit.io.alignment import REVERSE_AXES
from regionkit.io.files import FileError
from regionkit.semantic.folder.job import CountedFiles, ShapeMismatch

# After a prediction of the wrong size, this many more images are looked at, to list others too.
MISMATCH_SEARCH = 200


def refuse_mismatches(
    images: Iterator[Sequence[CountedFiles | ShapeMismatch]],
) -> Iterator[Sequence[CountedFiles]]:
    """Yield each image's counts, up to the first that has a mismatch."""
    for parts in images:
        if ShapeMismatch in map(type, parts):
            nearby = chain(parts, *islice(images, MISMATCH_SEARCH))
            raise _error([part for part in nearby if isinstance(part, ShapeMismatch)])
        yield cast("Sequence[CountedFiles]", parts)


def _error(mismatches: list[ShapeMismatch]) -> FileError:
    _, shape, true_shape = mismatches[0]
    if len(shape) != len(true_shape):
        advice = "For logits or one-hot masks, give --class-axis (class_axis)"
    elif shape == true_shape[::-1] and len(shape) > 2:
        advice = REVERSE_AXES
    elif shape == true_shape[::-1]:
        advice = "One side is transposed; EXIF tags are not applied to semantic masks"
    else:
        advice = "To resize them, give --resize (resize=True)"
    found = [f"{path} has shape {own}, not {true}" for path, own, true in mismatches]
    return FileError(f"predictions differ in size from their truth: {listing(found)}. {advice}")
