"""Failures inside the services, and the refusals that they become for a caller."""

from __future__ import annotations

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from scrubjay.api.errors import Code, Refusal
from scrubjay.notes.errors import NoteError, OutsideProject, TooLarge


class Unavailable(Exception):
    """A store or service cannot be used right now. The work is not at fault, so it is tried again."""


class InDoubt(Unavailable):
    """The connection broke at a moment when the change may already have been stored."""


def cause_of(error: BaseException) -> str:
    """Why a connection failed. Never the error's own message, which may quote a URL with its password."""
    cause: BaseException | None = error
    while cause:
        # urllib3 hands the error of TLS on as an argument.
        for each in (cause, *cause.args):
            if isinstance(each, ssl.SSLCertVerificationError):
                return f"its certificate was refused, {each.verify_message}"
        cause = cause.__cause__ or cause.__context__
    return type(error).__name__


@contextmanager
def refusing_bad_notes() -> Iterator[None]:
    try:
        yield
    except OutsideProject as error:
        raise Refusal(Code.OUTSIDE_PROJECT, str(error)) from None
    except TooLarge as error:
        raise Refusal(Code.TOO_LARGE, str(error)) from None
    except NoteError as error:
        raise Refusal(Code.INVALID_ARGUMENT, str(error)) from None
