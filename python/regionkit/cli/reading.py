"""The options on finding and reading masks, which the scoring commands share."""

from typing import Annotated, TypeAlias

from cyclopts import Parameter

from regionkit._base.alpha import AlphaRule

PredPattern: TypeAlias = Annotated[
    list[str] | None,
    Parameter(
        consume_multiple=True,
        help="How predictions are named, such as '{name}_pred.png'. Of several, a folder takes the "
        "first that fits.",
    ),
]
TruthPattern: TypeAlias = Annotated[
    list[str] | None, Parameter(consume_multiple=True, help="The same for the truth.")
]
AlphaOption: TypeAlias = Annotated[
    AlphaRule,
    Parameter(help="Whether a file's alpha is its mask. By default it is in a cut-out."),
]
