"""An unpickler with limits, so that no file can crash it or exhaust the memory."""

import io
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from regionkit._base.errors import InputError
from regionkit.io.limits import check_depth, check_parts

Handler: TypeAlias = Callable[[Any], None]


class _Tuple(tuple[Any, ...]):
    """A tuple that is hashed by identity. The usual hash recurses, and can overflow the stack."""

    __hash__ = object.__hash__
    depth = 1


def _load_tuple(handler: Handler, reader: Any) -> None:
    _load_part(handler, reader)
    made = reader.stack[-1] = _Tuple(reader.stack[-1])
    for item in made:
        if type(item) is _Tuple and item.depth >= made.depth:
            made.depth = item.depth + 1
            check_depth(made.depth)


def _load_part(handler: Handler, reader: Any) -> None:
    handler(reader)
    reader.parts += 1
    if reader.parts % 1000 == 0:
        check_parts(reader.parts, position := reader.file.tell(), position)


def _load_mark(reader: Any) -> None:
    check_depth(len(reader.metastack))
    reader.load_mark()


def _load_state(reader: Any) -> None:
    # The usual handler would also set the attributes of a function.
    state = reader.stack.pop()
    reader.stack[-1].__setstate__(state)


def _handlers() -> dict[bytes, Handler]:
    table: dict[bytes, Handler] = {bytes([c]): f for c, f in pickle._Unpickler.dispatch.items()}
    for code in pickle.TUPLE, pickle.TUPLE1, pickle.TUPLE2, pickle.TUPLE3, pickle.FROZENSET:
        table[code] = partial(_load_tuple, table[code])
    for code in pickle.EMPTY_LIST, pickle.LIST, pickle.EMPTY_DICT, pickle.DICT, pickle.EMPTY_SET:
        table[code] = partial(_load_part, table[code])
    del table[pickle.STOP], table[pickle.READONLY_BUFFER]  # the latter is for data outside the file
    return table | {
        pickle.MARK: _load_mark,
        pickle.BUILD: _load_state,
        pickle.FRAME: lambda reader: reader.read(8),  # only a hint for buffering
        pickle.BYTEARRAY8: table[pickle.BINBYTES8],  # which reads before it allocates
    }


class BoundedUnpickler(pickle._Unpickler):
    """Python's own unpickler, whose opcode handlers can be replaced, unlike the C one's."""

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
        read, table = self.read, _handlers()
        while (code := read(1)) in table:
            table[code](self)
        if code != pickle.STOP:
            raise InputError("is not a pickle, or is damaged or cut short")
        return self.stack.pop()
