from regionkit._base.arrays import Array

def number_rows(rows: Array, /) -> tuple[Array, Array]: ...
def read_table(
    text: str,
    body_start: int,
    separator: str,
    header: list[str],
    header_row: int,
    texts: list[int],
    numbers: list[int],
    /,
) -> tuple[Array, list[tuple[Array, list[str]]], Array]: ...
def format_rows(columns: list[Array | list[str]], separator: str, /) -> bytes: ...
