from enum import Enum

class Target(Enum):
    baseline = 0
    avx2 = 1
    avx512 = 2

def supported_targets() -> list[Target]: ...
def active_target() -> Target: ...
def set_active_target(target: Target, /) -> None: ...
