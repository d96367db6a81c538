"""Errors whose message is written for the user: it names the cause, and what to do where that is known."""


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
