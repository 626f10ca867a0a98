"""The records of a JSON file, one in memory at a time."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import Any, TextIO

import ijson  # type: ignore[import-untyped]

from scrubjay.transfer.importers.export import Unreadable

MAX_RECORD_CHARACTERS = 200_000_000
_CHUNK = 1 << 18
# Exports hold halves of emoji where a text was cut short. The parser would garble or refuse them.
_HALF_EMOJI = re.compile(
    r"\\(?:(\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|u[dD][89a-fA-F][0-9a-fA-F]{2})", re.ASCII
)
_PAIR_LENGTH = 12

Events = Iterator[tuple[str, Any]]


def json_records(text: TextIO, lists: Container[str] = ()) -> Iterator[object]:
    """An array's items, the items of an object's arrays that are named in `lists`, or else the object."""
    feed = _Feed(text)
    events: Events = ijson.basic_parse(feed, buf_size=_CHUNK, multiple_values=True)
    try:
        for event, value in events:
            for record in _records(event, value, events, lists):
                feed.since_record = 0
                yield record
    except ijson.JSONError as error:
        detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause = detail.partition("\n")[0].rpartition("error: ")[2].rstrip(".")
        raise Unreadable(f"The file is not valid JSON from here on ({cause}).") from None
    except RecursionError:
        raise Unreadable("The JSON is nested too deeply.") from None


def _records(event: str, value: object, events: Events, lists: Container[str]) -> Iterator[object]:
    if event == "start_array":
        yield from _items(events)
    elif event == "start_map":
        whole, has_lists = {}, False
        while (key := next(events))[0] != "end_map":
            event, value = next(events)
            if key[1] in lists and event == "start_array":
                has_lists = True
                yield from _items(events)
            else:
                whole[key[1]] = _value(event, value, events)
        if not has_lists:
            yield whole
    else:
        yield value


def _items(events: Events) -> Iterator[object]:
    for event, value in events:
        if event == "end_array":
            return
        yield _value(event, value, events)


def _value(event: str, value: object, events: Events) -> object:
    if event == "start_array":
        return list(_items(events))
    if event != "start_map":
        return value
    members = {}
    while (key := next(events))[0] != "end_map":
        members[key[1]] = _value(*next(events), events)
    return members


class _Feed:
    """The text as the UTF-8 that the parser reads."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.since_record = 0

    def read(self, size: int) -> bytes:
        # No escape may be cut in two, so a chunk does not end near a backslash.
        pieces = [self._text.read(size)]
        while "\\" in pieces[-1][-_PAIR_LENGTH:] and len(pieces) * size < MAX_RECORD_CHARACTERS:
            pieces.append(self._text.read(size))
        chunk = "".join(pieces)
        self.since_record += len(chunk)
        if self.since_record > MAX_RECORD_CHARACTERS:
            raise Unreadable(f"The record is over the limit of {MAX_RECORD_CHARACTERS:,} characters.")
        return _HALF_EMOJI.sub(lambda found: found[0] if found[1] else "\ufffd", chunk).encode()
