"""Imports that wait until they are needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module


def lazy_exports(
    namespace: dict[str, object], /, **modules: str
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Make a module's `__getattr__`, which imports each name on first use, and its `__dir__`."""

    def load(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        return getattr(import_module(modules[name]), name)

    return load, lambda: [*namespace, *modules]


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in this block into advice on which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs {error.name}: install regionkit with its '{extra}' extra",
            name=error.name,
        ) from error
