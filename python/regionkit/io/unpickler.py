"""An unpickler that a file can neither crash nor make ask for memory at will."""

import io
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from regionkit._base.errors import InputError
from regionkit.io.limits import check_depth, check_parts

Step: TypeAlias = Callable[[Any], None]


class _Tuple(tuple[Any, ...]):
    """Is hashed by identity: a tuple's own hash visits every part, and overflows the stack."""

    __hash__ = object.__hash__
    depth = 1


def _load_tuple(step: Step, reader: Any) -> None:
    _load_part(step, reader)
    made = reader.stack[-1] = _Tuple(reader.stack[-1])
    for item in made:
        if type(item) is _Tuple and item.depth >= made.depth:
            made.depth = item.depth + 1
            check_depth(made.depth)


def _load_part(step: Step, reader: Any) -> None:
    step(reader)
    reader.parts += 1
    if reader.parts % 1000 == 0:
        check_parts(reader.parts, position := reader.file.tell(), position)


def _load_mark(reader: Any) -> None:
    check_depth(len(reader.metastack))
    reader.load_mark()


def _load_state(reader: Any) -> None:
    # The usual step would also set the attributes of a function.
    state = reader.stack.pop()
    reader.stack[-1].__setstate__(state)


def _steps() -> dict[bytes, Step]:
    steps: dict[bytes, Step] = {bytes([c]): step for c, step in pickle._Unpickler.dispatch.items()}
    for code in pickle.TUPLE, pickle.TUPLE1, pickle.TUPLE2, pickle.TUPLE3, pickle.FROZENSET:
        steps[code] = partial(_load_tuple, steps[code])
    for code in pickle.EMPTY_LIST, pickle.LIST, pickle.EMPTY_DICT, pickle.DICT, pickle.EMPTY_SET:
        steps[code] = partial(_load_part, steps[code])
    del steps[pickle.STOP], steps[pickle.READONLY_BUFFER]  # the latter is for data outside the file
    return steps | {
        pickle.MARK: _load_mark,
        pickle.BUILD: _load_state,
        pickle.FRAME: lambda reader: reader.read(8),  # only a hint for buffering
        pickle.BYTEARRAY8: steps[pickle.BINBYTES8],  # which reads before it allocates
    }


class BoundedUnpickler(pickle._Unpickler):
    """Python's own unpickler, whose steps can be replaced where the C one's cannot."""

    def __init__(self, content: bytes) -> None:
        # A real file allocates whatever length it is asked to read, and this one does not.
        self.file = io.BytesIO(content)
        super().__init__(self.file, encoding="latin1")
        self.read, self.readline, self.parts = self.file.read, self.file.readline, 0
        self.stack: list[Any] = []
        self.metastack: list[list[Any]] = []
        self.append = self.stack.append

    def load(self) -> Any:
        """Return the pickle's value."""
        read, steps = self.read, _steps()
        while (code := read(1)) in steps:
            steps[code](self)
        if code != pickle.STOP:
            raise InputError("is not a pickle, or is damaged or cut short")
        return self.stack.pop()
