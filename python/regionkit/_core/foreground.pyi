from collections.abc import Sequence
from enum import Enum

from regionkit._base.arrays import Array

LEVELS: int
ADAPTIVE_CUT: int
HALF_CUT: int
STRETCHED_HALF_CUT: int
CUTS: int

class CountScore(Enum):
    e = 0
    f = 1
    precision = 2
    recall = 3
    iou = 4
    dice = 5
    specificity = 6
    fpr = 7
    accuracy = 8
    ber = 9
    kappa = 10

class Truth:
    def __init__(self, mask: Array, threshold: int, /) -> None: ...
    @property
    def area(self) -> int: ...

class Tally:
    def range(self) -> tuple[float, float]: ...
    def mean(self) -> float: ...
    def mae(self) -> float: ...
    def s_measure(self, alpha: float, /) -> float: ...
    def counts(self) -> Array: ...

def resize(map: Array, height: int, width: int, /) -> Array: ...
def tally(pred: Array, truth: Truth, unit: float, stretch: bool, any_range: bool, /) -> Tally: ...
def weighted_f(pred: Array, truth: Truth, tally: Tally, beta_squared: float, /) -> float: ...
def binary_e_measure(
    pred: Array, truth: Array, over_all_pixels: bool, /
) -> tuple[float, float, float]: ...
def brightest_grey(mask: Array, /) -> int: ...
def boundary_accuracy(pred: Array, threshold: int, truth: Truth, /) -> float: ...
def count_scores(
    counts: Array,
    kinds: Sequence[CountScore],
    beta_squared: float,
    e_over_all_pixels: bool,
    empty_overlap: float,
    /,
) -> Array: ...
def add_exactly(sums: Array, scores: Array, /) -> None: ...
