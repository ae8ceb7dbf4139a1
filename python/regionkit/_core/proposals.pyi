from collections.abc import Sequence
from enum import Enum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Ints: TypeAlias = NDArray[np.int32]
_Floats: TypeAlias = NDArray[np.float32]
# Boxes, scores, sources, and each tree's labels, children and boxes.
_Ranked: TypeAlias = tuple[_Ints, NDArray[np.float32], _Ints, list[tuple[_Ints, _Ints, _Ints]]]

MAX_PIXELS: int
MAX_SIDE: int
FEATURES: list[str]
UNITS: int

def segment(
    image: NDArray[Any],
    gain: float,
    sigma: float,
    radius: int,
    repeats_edge: bool,
    diagonals: bool,
    k: float,
    min_size: int,
    strict: bool,
    mask: NDArray[np.uint8] | None,
    /,
) -> _Ints: ...
def shrink(photo: NDArray[np.uint8], factor: float, /) -> NDArray[np.uint8]: ...
def train(
    start: _Floats, anchor: _Floats, examples: _Floats, steps: int, rate: float, pull: float, /
) -> _Floats: ...

class ColorSpace(Enum):
    rgb = 0
    hsv = 1
    lab = 2
    rgi = 3
    opponent = 4
    hue = 5
    intensity = 6

class Texture(Enum):
    gaussian = 0
    lbp = 1

class Weights:
    def __init__(
        self, color: float, texture: float, size: float, fill: float, boundary: float, /
    ) -> None: ...

class Strategy:
    def __init__(
        self,
        shrink: float,
        color_space: ColorSpace,
        sigma: float,
        diagonals: bool,
        k: float,
        min_size: int,
        histogram_space: ColorSpace,
        texture: Texture,
        weights: Weights,
        /,
    ) -> None: ...

class Search:
    def __init__(
        self,
        photo: NDArray[np.uint8],
        rounds: Sequence[Sequence[Strategy]],
        height: int,
        width: int,
        min_side: int,
        max_aspect: float,
        is_tiled: bool,
        /,
    ) -> None: ...
    def examples(self, weights: _Floats, objects: NDArray[np.float64], /) -> _Floats: ...
    def fitted(
        self, weights: _Floats, densities: Sequence[int], count: int, keep_trees: bool, /
    ) -> _Ranked: ...
    def random(self, seed: int, count: int, keep_trees: bool, /) -> _Ranked: ...
