"""The errors that bad input raises. Any other exception is a bug of ours."""

from regionkit._base.tables import printable


class RefusalError(Exception):
    """Bad input. The message may quote names and cells, so it spells out control characters."""

    def __str__(self) -> str:
        return printable(super().__str__())


class InputError(RefusalError, ValueError):
    """An argument or a file holds a wrong value, or one that could be read in two ways."""


class InputTypeError(RefusalError, TypeError):
    """An argument is of the wrong type."""
