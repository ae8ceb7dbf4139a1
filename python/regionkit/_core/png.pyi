from regionkit._base.arrays import Array

def read_scanlines(
    scanlines: Array, height: int, width: int, channels: int, bits: int, samples: Array, /
) -> None: ...
