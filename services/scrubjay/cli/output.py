"""What commands print. A note's text never reaches the terminal as an escape sequence."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, TextIO

from scrubjay.api.errors import Code, Refusal

if TYPE_CHECKING:
    from scrubjay.api.base import Reply

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_missing_streams() -> None:
    """Python has None for a stream that the caller closed, as with `2>&-`."""
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115


def say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    printable = _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text.replace("\r\n", "\n"))
    encodable = printable.encode(stream.encoding, "backslashreplace").decode(stream.encoding)
    try:
        print(encodable, file=stream, flush=True)
    except OSError as error:
        # Python would flush once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has had enough, as `head` does, is no fault to report.
        if not isinstance(error, BrokenPipeError):
            say(f"{Code.UNAVAILABLE}: The output cannot be written: {error.strerror}.", sys.stderr)
        sys.exit(1)


def note(text: str) -> None:
    """A remark for the person, which stays out of a pipe."""
    say(f"Note: {text}", sys.stderr)


def say_json(value: object) -> None:
    say(json.dumps(value, indent=1))


def one_line(text: str) -> str:
    """For a name in a row, which must not pass for a row of its own."""
    return " ".join(text.split())


def can_draw(characters: str) -> bool:
    return characters.encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) == characters


def show(reply: Reply, as_json: bool) -> None:
    say_json(reply.model_dump(mode="json")) if as_json else say(reply.as_text())


def tell(message: str, as_json: bool, fields: Mapping[str, object] | None = None) -> None:
    """The outcome of a command that has no reply of a server's to show."""
    say_json(fields or {"message": message}) if as_json else say(message)


def refuse(refusal: Refusal, as_json: bool) -> None:
    say(f"{refusal.code}: {refusal.message}", sys.stderr)
    if as_json:
        say_json(refusal.as_dict())
