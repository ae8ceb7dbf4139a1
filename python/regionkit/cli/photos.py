"""The options on reading photos, which `segment` and `propose` share."""

from typing import Annotated, TypeAlias

from cyclopts import Parameter

ValueRange: TypeAlias = Annotated[
    tuple[float, float] | None,
    Parameter(
        allow_leading_hyphen=True,
        help="The values for black and white, such as 0 4095. Others are clipped, and NaN is "
        "black. By default each photo of more than 8 bits gets the fewest bits that hold it.",
    ),
]
Page: TypeAlias = Annotated[
    int | None, Parameter(help="Which page of a stack, or frame of an animation, to use, from 0.")
]
ChannelAxis: TypeAlias = Annotated[
    int | None,
    Parameter(
        help="For a TIFF whose grey pages are one photo: 0 if each page is a band, or -1 if an "
        "(H, W, C) array was saved as pages."
    ),
]
