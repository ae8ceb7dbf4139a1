"""Reading JSON and XML within the limits, and saying what is wrong with their fields."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from regionkit._base.errors import InputError, RefusalError
from regionkit.io.archives import opened_member
from regionkit.io.files import PathLike, decoding
from regionkit.io.limits import (
    MAX_DEPTH,
    MAX_DOCUMENT_BYTES,
    check_depth,
    check_expansion,
    check_parts,
)
from regionkit.io.text import read_text

# Turns JSON into its quotes, a 1 for each opening bracket and a -1 for each closing one.
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_OTHER_BYTES = bytes(set(range(256)) - set(b'[{]}"'))


def read_json(path: PathLike) -> Any:
    """Read a JSON file."""
    _checked_size(path)
    return parse_json(read_text(path))


def parse_json(text: str) -> Any:
    """Parse JSON text."""
    if text.count("[") + text.count("{") > MAX_DEPTH:
        _check_brackets(text)
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"is not valid JSON: {error}") from error


def read_xml(path: PathLike, zip_member: str | None = None) -> Element:
    """Return the root of an XML file, or of a member of a ZIP file."""
    if zip_member is None:
        stored, content = _checked_size(path), Path(path).read_bytes()
    else:
        with opened_member(path, zip_member, MAX_DOCUMENT_BYTES) as (member, size):
            stored, content = os.path.getsize(path), member.read(size)
    check_parts(content.count(b"<") - content.count(b"</"), len(content), stored)
    with decoding():
        return _parse_xml(content)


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


def _checked_size(path: PathLike) -> int:
    size = os.path.getsize(path)
    check_expansion(size, size, MAX_DOCUMENT_BYTES)
    return size


def _check_brackets(text: str) -> None:
    """Measure JSON before it is parsed, since the parser recurses."""
    content = text.encode(errors="replace")
    if b"\\" in content:
        content = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(content.translate(_STEPS, _OTHER_BYTES), np.int8)
    is_quote = marks == ord('"')
    steps = marks[~(is_quote | np.logical_xor.accumulate(is_quote))]
    check_parts(len(steps) // 2, len(text), len(text))
    check_depth(steps.cumsum(dtype=np.int32).max(initial=0))


def _parse_xml(content: bytes) -> Element:
    # ElementTree's own parser can neither count levels nor refuse entities.
    parser, builder, depth = expat.ParserCreate(), TreeBuilder(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        check_depth(depth := depth + 1)
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse(*_: object) -> None:
        raise InputError("declares XML entities or attributes, which can expand without limit")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    parser.Parse(content, True)
    return builder.close()
