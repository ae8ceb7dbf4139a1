"""Printing a result, as tables or as JSON."""

import json
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from regionkit._base.results import Result

JsonFlag: TypeAlias = Annotated[
    bool, Parameter(name="--json", help="Print the result as one JSON object.")
]


def show(result: Result, as_json: bool) -> None:
    """Print `result` on standard output."""
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else result, flush=True)
