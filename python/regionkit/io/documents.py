"""Saying what is wrong with a JSON or XML document, whose fields are read without checks."""

from collections.abc import Iterator
from contextlib import contextmanager

from regionkit._errors import InputError, RefusalError


@contextmanager
def expecting(kind: str) -> Iterator[None]:
    """Turn a missing field, or a value of the wrong build, into an error that names `kind`."""
    try:
        yield
    except RefusalError:
        raise
    except KeyError as error:
        raise InputError(f"does not hold {kind}: {error} is missing") from error
    except (
        ValueError,
        TypeError,
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        SyntaxError,
    ) as error:
        raise InputError(f"does not hold {kind}: {error}") from error


@contextmanager
def reading(part: str, kind: str) -> Iterator[None]:
    """Start the message of any bad input met in this block with the `part` of the document."""
    try:
        with expecting(kind):
            yield
    except RefusalError as error:
        raise InputError(f"{part}: {error}") from error
