from enum import Enum
from typing import TypeAlias

from regionkit._base.arrays import Array, ArrayLike

_Columns: TypeAlias = tuple[Array, ...]
_Merged: TypeAlias = tuple[_Columns, _Columns, _Columns, _Columns, int, int]

class Grouping(Enum):
    corners = 0
    overlap = 1

class Fusion(Enum):
    mean = 0
    median = 1
    weighted = 2

# A `crowd` is a `regionkit.consensus.inputs.CrowdColumns`.
def aggregate(
    crowd: object,
    grouping: Grouping,
    min_iou: float,
    per_class: bool,
    fusion: Fusion,
    min_support: float | None,
    /,
) -> _Merged: ...
def fuse_scored(
    crowd: object,
    scores: Array,
    weights: Array,
    min_iou: float,
    min_score: float,
    min_support: float,
    min_confidence: float,
    /,
) -> _Merged: ...
def measure_agreement(
    crowd: object, min_iou: float, /
) -> tuple[float, float, _Columns, _Columns, _Columns, _Columns, _Columns]: ...
def weighted_boxes_fusion(
    boxes: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    weights: ArrayLike,
    min_iou: float,
    min_score: float,
    confidence: int,
    /,
) -> tuple[Array, Array, Array]: ...
def non_maximum_weighted(
    boxes: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    weights: ArrayLike,
    min_iou: float,
    min_score: float,
    /,
) -> tuple[Array, Array, Array]: ...
def suppress(
    boxes: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    weights: ArrayLike,
    method: int,
    min_iou: float,
    sigma: float,
    min_score: float,
    /,
) -> tuple[Array, Array, Array]: ...
def match(
    boxes: Array, images: Array, image_count: int, first_truth: int, /
) -> tuple[Array, Array, Array]: ...
