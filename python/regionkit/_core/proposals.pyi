from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_PIXELS: int

class ColorSpace(Enum):
    rgb = 0
    hsv = 1
    lab = 2
    rgi = 3
    opponent = 4
    hue = 5
    intensity = 6

def convert(picture: NDArray[np.uint8], space: ColorSpace) -> NDArray[np.uint8]: ...
def shrink(picture: NDArray[np.uint8], height: int, width: int) -> NDArray[np.uint8]: ...
def gaussian_derivatives(picture: NDArray[np.uint8]) -> NDArray[np.uint8]: ...
def local_binary_patterns(picture: NDArray[np.uint8]) -> NDArray[np.uint8]: ...

class Segmentation:
    @property
    def labels(self) -> NDArray[np.int32]: ...

class PixelGraph:
    def __init__(
        self,
        image: NDArray[Any],
        gain: float,
        sigma: float,
        radius: int,
        repeats_edge: bool,
        diagonals: bool,
    ) -> None: ...
    def segment(self, k: float, min_size: int, strict: bool) -> Segmentation: ...

class Histograms:
    def __init__(
        self, segmentation: Segmentation, picture: NDArray[np.uint8], bins: int
    ) -> None: ...

class MergeTree:
    def regions(self) -> NDArray[np.int64]: ...

class RegionGraph:
    def __init__(self, segmentation: Segmentation, contours: NDArray[np.uint8]) -> None: ...
    def merge(
        self, weights: Sequence[float], colors: Histograms | None, textures: Histograms | None
    ) -> MergeTree: ...
