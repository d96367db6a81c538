"""Errors whose message is written for the user: it names the cause, and what to do where that is known."""

from collections.abc import Iterator
from contextlib import contextmanager


class PaperpartsError(Exception):
    """Base of every error that paperparts raises on purpose."""


class InputError(PaperpartsError):
    """A file or a setting cannot be used."""


class LockedError(InputError):
    """The PDF needs a password."""


class NoTextError(InputError):
    """No page of the PDF has a text layer."""


class SetupError(PaperpartsError):
    """A program, a package or a model is missing."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around imports that the default install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        raise SetupError(
            f"this needs the package {error.name}. Install paperparts with its extra '{extra}'; from a clone: {command}"
        ) from error
