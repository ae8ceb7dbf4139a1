"""The weights that rank proposals, and the file that holds them."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from regionkit._base.errors import InputError, InputTypeError
from regionkit._core import proposals as core

FORMAT, VERSION = "regionkit ranking", 1
ROWS = (*core.FEATURES, "output")
BUILT_IN = Path(__file__).with_name("builtin_ranking.json")
MAX_BYTES = 2**20
MAX_WEIGHT = 1000


@dataclass(frozen=True, eq=False)
class Ranking:
    """A small neural network that gives a candidate box's odds of being an object."""

    weights: NDArray[np.float32]  # a row for each of `ROWS`, and a column for each hidden unit

    def digest(self) -> str:
        """Identify the weights, whatever the name or the layout of their file."""
        return hashlib.sha256(self.weights.astype("<f4").tobytes()).hexdigest()[:16]

    def to_json(self) -> bytes:
        """Return the content of its file, with a line for each row."""
        rows = (
            f"{json.dumps(name)}: {json.dumps([round(weight, 4) for weight in row])}"
            for name, row in zip(ROWS, self.weights.tolist(), strict=True)
        )
        start = f'{{"format": "{FORMAT}", "version": {VERSION}, "weights": {{\n'
        return (start + ",\n".join(rows) + "\n}}\n").encode()

    @classmethod
    def from_json(cls, content: bytes) -> "Ranking":
        """Check the content of a file."""
        try:
            document = json.loads(content)
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("is not a ranking from `regionkit fit`, or is damaged")
        if (version := document.get("version")) != VERSION:
            raise InputError(f"has version {version!r}, but this release reads version {VERSION}")
        rows = document.get("weights")
        if not isinstance(rows, dict) or rows.keys() != set(ROWS):
            raise InputError("is damaged: its weights are not those of this release's features")
        return cls(np.array([_checked_row(name, rows[name]) for name in ROWS], np.float32))


RankingLike: TypeAlias = str | os.PathLike[str] | Ranking


def resolve_ranking(ranking: RankingLike) -> Ranking | Literal["random"]:
    """Return the ranking that a name or a path stands for."""
    if isinstance(ranking, Ranking):
        return ranking
    if not isinstance(ranking, str | os.PathLike):
        raise InputTypeError(f"ranking must be 'fitted', 'random' or a file, not {ranking!r}")
    if ranking == "random":
        return "random"
    return built_in() if ranking == "fitted" else _read(ranking)


@cache
def built_in() -> Ranking:
    """Return the ranking that comes with regionkit."""
    return _read(BUILT_IN)


def _read(path: str | os.PathLike[str]) -> Ranking:
    if not os.path.isfile(path):
        raise InputError(f"ranking must be 'fitted', 'random' or a file, but {path} is no file")
    try:
        with open(path, "rb") as file:
            return Ranking.from_json(file.read(MAX_BYTES))
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _checked_row(name: str, row: Any) -> Any:
    has_length = isinstance(row, list) and len(row) == core.UNITS
    if not (has_length and all(type(x) in (int, float) and abs(x) <= MAX_WEIGHT for x in row)):
        raise InputError(
            f"is damaged: {name!r} must have {core.UNITS} weights, each within {MAX_WEIGHT} of 0"
        )
    return row
