"""Errors that Jupyter shows without a traceback."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """An error that a student or a teacher can fix from its message alone."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def format_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


@contextmanager
def short_errors() -> Iterator[None]:
    """Show an error in the user's data as one message."""
    try:
        with warnings.catch_warnings():  # pandas only warns that it drops a row's extra values.
            warnings.filterwarnings("error", "Length of header or names does not match")
            yield
    except (ValueError, TypeError, KeyError, OSError, ImportError, Warning) as error:
        lines = [format_error(error)]
        vars(error)["_render_traceback_"] = lambda: lines
        raise
