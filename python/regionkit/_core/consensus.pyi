from enum import Enum
from typing import TypeAlias

from regionkit._base.arrays import Array

_Columns: TypeAlias = tuple[Array, ...]

class Grouping(Enum):
    corners = 0
    overlap = 1

class Fusion(Enum):
    mean = 0
    median = 1
    weighted = 2

def aggregate(
    boxes: Array,
    rotated: Array,
    images: Array,
    people: Array,
    labels: Array,
    seen_images: Array,
    seen_people: Array,
    image_names: Array,
    person_count: int,
    label_count: int,
    grouping: Grouping,
    min_iou: float,
    per_class: bool,
    fusion: Fusion,
    min_support: float | None,
    /,
) -> tuple[_Columns, _Columns, _Columns, _Columns, int, int]: ...
def match(
    boxes: Array, images: Array, image_count: int, first_truth: int, /
) -> tuple[Array, Array, Array]: ...
