"""One way to segment a photo and merge its regions."""

import re
from dataclasses import KW_ONLY, dataclass

from regionkit._base.checks import one_of, real_number
from regionkit._base.errors import InputError
from regionkit._core import proposals as core
from regionkit.proposals.segmentation import checked_settings

SIMILARITIES = "CTSFB"
TERM = rf"(\d{{1,3}}(?:\.\d+)?)?([{SIMILARITIES}])"


@dataclass(frozen=True)
class Strategy:
    """One way to segment a photo and merge its regions; `selective_search` takes a list of them.

    Attributes
    ----------
    color_space
        What is segmented: rgb, hsv, lab, rgi, opponent, hue or intensity.
    k
        The scale of the starting regions, as in `felzenszwalb`.
    similarities
        What merges first, as a sum of Colour, Texture, Size, Fill and Boundary. Each letter may
        have a weight: "CTSF", or "C + 0.5S + 2B".
    histogram_space
        Where colour and texture are measured; `color_space` unless given.
    texture
        "gaussian" derivatives, or local binary patterns ("lbp").
    sigma, connectivity
        As in `felzenszwalb`.
    min_size
        As in `felzenszwalb`; `k` unless given.
    shrink
        Work on a copy of the photo whose sides are this many times shorter.

    Examples
    --------
    >>> import numpy as np
    >>> import regionkit as rk
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> strategy = rk.Strategy("rgb", k=200, similarities="C + 0.5S", sigma=0)
    >>> sorted(rk.selective_search(image, [strategy]).boxes.tolist())
    [[0, 0, 80, 60], [20, 10, 50, 40]]
    """

    color_space: str = "hsv"
    k: float = 100
    similarities: str = "CTSF"
    _: KW_ONLY
    histogram_space: str | None = None
    texture: str = "gaussian"
    sigma: float = 0.8
    min_size: int | None = None
    connectivity: int = 8
    shrink: float = 1

    def __post_init__(self) -> None:
        compiled(self)  # a bad strategy fails where it is written


def compiled(strategy: Strategy) -> core.Strategy:
    """Check a strategy, and return it as the core takes it."""
    k = real_number(strategy.k, "k")
    min_size = round(k) if strategy.min_size is None else strategy.min_size
    k, sigma, min_size, connectivity = checked_settings(
        k, strategy.sigma, min_size, strategy.connectivity
    )
    space = strategy.color_space
    measured = space if strategy.histogram_space is None else strategy.histogram_space
    spaces, textures = core.ColorSpace.__members__, core.Texture.__members__
    return core.Strategy(
        real_number(strategy.shrink, "shrink", 1),
        spaces[one_of(str(space).lower(), "color_space", spaces)],
        sigma,
        connectivity == 8,
        k,
        min_size,
        spaces[one_of(str(measured).lower(), "histogram_space", spaces)],
        textures[one_of(strategy.texture, "texture", textures)],
        _weights(str(strategy.similarities)),
    )


def _weights(similarities: str) -> core.Weights:
    text = similarities.replace(" ", "").upper()
    terms = re.findall(TERM, text)
    weights = {letter: float(weight or 1) for weight, letter in terms}
    if not re.fullmatch(rf"{TERM}(\+?{TERM})*", text) or len(weights) < len(terms):
        raise InputError(
            f"similarities must be different letters of {SIMILARITIES}, each with an optional "
            f"weight, such as 'CTSF' or 'C + 0.5S + 2B', not {similarities!r}"
        )
    return core.Weights(*(weights.get(letter, 0) for letter in SIMILARITIES))
