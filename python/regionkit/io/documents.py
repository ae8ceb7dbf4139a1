"""Saying what is wrong with a JSON or XML document, whose fields are read without checks."""

import json
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def expecting(kind: str) -> Iterator[None]:
    """Turn a missing field, or a value of the wrong build, into an error that names `kind`."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"does not hold {kind}: {error} is missing") from error
    except (
        json.JSONDecodeError,
        UnicodeError,
        TypeError,
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        SyntaxError,
    ) as error:
        raise ValueError(f"does not hold {kind}: {error}") from error


@contextmanager
def reading(part: str, kind: str) -> Iterator[None]:
    """Start the message of any bad input met in this block with the `part` of the document."""
    try:
        with expecting(kind):
            yield
    except ValueError as error:
        raise ValueError(f"{part}: {error}") from error
