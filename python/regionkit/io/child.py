"""Calling a decoder in a process of its own, because damaged input can crash it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import IO, TypeVar, cast

from regionkit._base.errors import InputError

Value = TypeVar("Value")


def call_in_child(function: Callable[..., Value], *arguments: object) -> Value:
    """Return or raise what `function(*arguments)` does. A crash is taken for damaged input."""
    # multiprocessing would run the caller's script again, and refuses a data loader's workers.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    ) as child:
        request, answer = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
        try:
            with request:
                pickle.dump((function, arguments), request)
            value: Value | Exception = pickle.load(answer)
        except (EOFError, pickle.UnpicklingError) as error:
            raise InputError("is damaged, or too large: its decoder crashed") from error
        finally:
            child.kill()
    if isinstance(value, Exception):
        raise value
    return value


def _answer() -> None:
    try:
        function, arguments = pickle.load(sys.stdin.buffer)
        value = function(*arguments)
    except Exception as error:
        value = error
    pickle.dump(value, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _answer()
