from typing import ClassVar, TypeAlias

from regionkit._arrays import Array

_Columns: TypeAlias = tuple[Array, ...]

class Grouping:
    __members__: ClassVar[dict[str, Grouping]]

class Fusion:
    __members__: ClassVar[dict[str, Fusion]]

def aggregate(
    boxes: Array,
    images: Array,
    people: Array,
    labels: Array,
    seen_images: Array,
    seen_people: Array,
    image_names: Array,
    person_count: int,
    label_count: int,
    grouping: Grouping,
    fusion: Fusion,
    min_support: float | None,
) -> tuple[_Columns, _Columns, _Columns, _Columns, int, int]: ...
def match(
    boxes: Array, images: Array, image_count: int, first_truth: int
) -> tuple[Array, Array, Array]: ...
def number_rows(rows: Array) -> tuple[Array, Array]: ...
def read_table(
    text: bytes,
    body_start: int,
    separator: str,
    header: list[str],
    header_row: int,
    texts: list[int],
    numbers: list[int],
    /,
) -> tuple[Array, list[tuple[Array, list[str]]], Array]: ...
def format_rows(columns: list[Array | list[str]], separator: str, /) -> bytes: ...
