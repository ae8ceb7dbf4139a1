"""Patterns such as `{name}_pred.png`, which choose a folder's files and name their images."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from regionkit._base.errors import InputError

# One pattern, or several of which a folder takes the first that fits any of its files.
Patterns: TypeAlias = str | Sequence[str] | None
# From a file's relative path to its image's name, or to "" for a file that is left out.
Namer: TypeAlias = Callable[[str], str]
GIVE_PATTERNS = (
    "say how the files are named with --pred-pattern and --truth-pattern (pred_pattern, "
    "truth_pattern), such as '{name}_pred.png'"
)
_ANY_EXTENSION = r"(?:\.nii\.gz|\.[^./]*)"


def namers(patterns: Patterns, option: str, suffixes: tuple[str, ...]) -> list[Namer]:
    """Compile patterns, in which `*` is any text and the extension may be left out."""
    listed = [patterns] if isinstance(patterns, str) else patterns or []
    return [_namer(pattern, option, suffixes) for pattern in listed]


def _namer(pattern: str, option: str, suffixes: tuple[str, ...]) -> Namer:
    if pattern.count("{name}") != 1 or pattern.count("*") > 2:
        raise InputError(
            f"{option} must have {{name}} once and * at most twice, as in '{{name}}_mask.png', "
            f"not {pattern!r}"
        )
    before, after = (re.escape(part).replace(r"\*", "[^/]*") for part in pattern.split("{name}"))
    extension = "" if pattern.lower().endswith((*suffixes, ".*")) else _ANY_EXTENSION
    fullmatch = re.compile(rf"(.*/)?{before}(.+?){after}{extension}", re.IGNORECASE).fullmatch

    def name_of(file: str) -> str:
        match = fullmatch(file)
        return (match[1] or "") + match[2] if match else ""

    return name_of
