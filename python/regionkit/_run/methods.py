"""Naming the methods that a run compares, after their folders."""

import os
from collections.abc import Sequence

from regionkit._base.checks import listing
from regionkit._base.errors import InputError


def distinct_names(folders: Sequence[str | os.PathLike[str]]) -> list[str]:
    """Name each folder by as few of the last parts of its path as tell all of them apart."""
    paths = [os.path.abspath(folder).split(os.sep) for folder in folders]
    for parts in range(1, max(map(len, paths), default=1) + 1):
        names = ["/".join(path[-parts:]) for path in paths]
        if len(set(names)) == len(names):
            return names
    raise InputError(f"pred names a folder twice: {listing(folders)}")
