"""Choices that the command line names before it has loaded the parser."""

from typing import Literal, get_args

from paperparts.core.errors import InputError

Ocr = Literal["auto", "always", "never"]  # which pages are read from their pixels


def check_ocr(ocr: str) -> None:
    if ocr not in get_args(Ocr):
        raise InputError(f"ocr must be one of {', '.join(get_args(Ocr))}, not {ocr!r}")
