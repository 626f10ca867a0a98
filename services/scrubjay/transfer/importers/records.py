"""An export's records with their positions, and lenient ways to read their fields."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple, TextIO

from scrubjay.api.base import Reply
from scrubjay.notes.lines import storable
from scrubjay.transfer.importers.export import Member, Unreadable
from scrubjay.transfer.importers.json_stream import json_records

Fields = dict[str, Any]
Progress = Callable[[int, int], None]


class BadRecord(Exception):
    """One record cannot be imported. The others go on."""


class Skipped(Reply):
    position: str
    reason: str
    # The cause is not the record: the file broke off, or the note could not be stored.
    is_failure: bool = False


class Record(NamedTuple):
    position: str
    fields: Fields


class Reader:
    """Reads an export as often as it is asked to, and keeps what had to be skipped."""

    def __init__(self, members: list[Member], progress: Progress) -> None:
        self._members, self._progress = members, progress
        self._skipped: dict[tuple[str, str], Skipped] = {}

    @property
    def skipped(self) -> list[Skipped]:
        return list(self._skipped.values())

    def skip(self, position: str, reason: str, *, is_failure: bool = False) -> None:
        self._skipped[position, reason] = Skipped(position=position, reason=reason, is_failure=is_failure)

    def records(self, *lists: str) -> Iterator[Record]:
        return self.read(lambda text: numbered(json_records(text, lists)))

    def read(self, parse: Callable[[TextIO], Iterable[tuple[str, object]]]) -> Iterator[Record]:
        """`parse` gives each place in a file, with its value or a `BadRecord`."""
        done, total = 0, sum(member.size for member in self._members)
        for member in self._members:
            name, reached = storable(member.name), ""
            try:
                with member.text() as text:
                    for place, value in parse(text):
                        reached = f", after {place}"
                        self._progress(done + text.buffer.tell(), total)
                        if isinstance(value, dict):
                            yield Record(f"{name}, {place}", value)
                        else:
                            reason = value if isinstance(value, BadRecord) else "It is not a JSON object."
                            self.skip(f"{name}, {place}", str(reason))
            except Unreadable as error:
                self.skip(
                    name + reached, str(error) if member.size else "The file is empty.", is_failure=True
                )
            done += member.size
        self._progress(total, total)


def numbered(values: Iterable[object]) -> Iterator[tuple[str, object]]:
    return ((f"record {number}", value) for number, value in enumerate(values, 1))


def text_of(value: object) -> str:
    """Empty for a null, and for whatever is neither text nor a number."""
    is_text = isinstance(value, str | int | Decimal) and not isinstance(value, bool)
    return storable(str(value)) if is_text else ""


def line_of(value: object) -> str:
    return " ".join(text_of(value).split())


def fields_of(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def list_of(value: object) -> list[Any]:
    """A lone value stands for a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def time_of(value: object) -> datetime | None:
    """From seconds or milliseconds since 1970, or ISO 8601. Without a zone it is UTC."""
    with suppress(ValueError, OverflowError, OSError):
        try:
            seconds = float(text_of(value))
        except ValueError:
            time = datetime.fromisoformat(text_of(value))
            return (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC)
        return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC) if seconds else None
    return None
