"""The flags of the optional semantic measures, made from what each measure states."""

import dataclasses
import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from cyclopts import Parameter

from regionkit._base.errors import InputError
from regionkit.semantic.measures import OPTIONAL
from regionkit.semantic.measures.measure import Option

_REGION_ADVICE = "as in 'core=2,3'. For nnU-Net's regions, give --names dataset.json"


def _numbers(words: Sequence[str], flag: str) -> float | list[float]:
    """Read `1`, `1 2 3`, `1,2,3` or `1x2x3`."""
    try:
        numbers = [float(part) for part in re.split(r"\s*[,x]\s*|\s+", " ".join(words).strip())]
    except ValueError:
        raise InputError(f"{flag} takes numbers, not {' '.join(words)!r}") from None
    return numbers[0] if len(numbers) == 1 else numbers


def _by_name(words: Sequence[str], flag: str, advice: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for word in words:
        name, _, value = map(str.strip, word.rpartition("="))
        if not name:
            raise InputError(f"{flag} has {word!r}, but each needs a name, {advice}")
        if name in named:
            raise InputError(f"{flag} has {name!r} twice")
        named[name] = value
    return named


def _tolerance(words: Sequence[str], flag: str) -> object:
    if not any("=" in word for word in words):
        return _numbers(words, flag)
    named = _by_name(words, flag, "as in 'liver=5'")
    return {name: _numbers([value], flag) for name, value in named.items()}


def _regions(words: Sequence[str], flag: str) -> dict[str, list[int]]:
    named = _by_name(words, flag, _REGION_ADVICE)
    for value in named.values():
        if not re.fullmatch(r"\d{1,9}(?:\s*[,+]\s*\d{1,9})*", value):
            raise InputError(f"{flag} has {value!r}, but takes class numbers, {_REGION_ADVICE}")
    return {name: [*map(int, re.findall(r"\d+", value))] for name, value in named.items()}


# The options that take several words, and how those are read.
_READERS: dict[str, Callable[[Sequence[str], str], object]] = {
    "tolerance": _tolerance,
    "regions": _regions,
    "spacing": _numbers,
}


def _field(option: Option, group: str) -> tuple[str, Any, Any]:
    if option.type is bool:
        return option.name, Annotated[bool, Parameter(help=option.help, group=group)], False
    is_words = option.name in _READERS
    kind: Any = list[str] | None if is_words else option.type | None
    flag = Parameter(help=option.help, group=group, consume_multiple=is_words)
    return option.name, Annotated[kind, flag], None


_FIELDS = [
    _field(option, f"With --{name}" if option in measure.options else "Parameters")
    for name, measure in OPTIONAL.items()
    for option in (Option(name, bool, f"Add {measure.summary}."), *measure.options)
]
MeasureFlags: Any = dataclasses.make_dataclass("Flags", _FIELDS, namespace={"__module__": __name__})


def measure_keywords(flags: Any, columns: Sequence[str]) -> dict[str, Any]:
    """Return the keywords for a folder run. A score among `columns` asks for its measure."""
    keywords: dict[str, Any] = {
        name: _READERS[name](value, f"--{name}") if value and name in _READERS else value
        for name, value in vars(flags).items()
    }
    for name, measure in OPTIONAL.items():
        keywords[name] |= any(score.field in columns for score in measure.scores)
    return keywords
