"""What a fact or a whole note says of itself: when it holds, where it came from, and how far to trust it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from scrubjay.notes.errors import NoteError
from scrubjay.notes.observations import Observation
from scrubjay.notes.times import TimeQualifier, days_named

SOURCES = ("user", "agent", "external", "system")
_DATED_PROPERTIES = ("valid_from", "valid_to", "expires")
_BLOCK_ID = re.compile(r"\^?([A-Za-z0-9-]{1,64})")


@dataclass(frozen=True)
class Claims:
    """A value that is not of its kind, such as a web clipping's `source` URL, is no claim."""

    times: list[TimeQualifier] = field(default_factory=list)
    source: str | None = None
    trust: float | None = None
    # How often it has been said.
    confirmed: int | None = None
    block_id: str | None = None
    # The block id of the fact that took its place.
    superseded_by: str | None = None


def claims_of_fact(fact: Observation) -> Claims:
    fields = {name.lower(): value for name, value in fact.fields.items()}
    count, successor = fields.get("confirmed", ""), _BLOCK_ID.fullmatch(fields.get("superseded_by", ""))
    return Claims(
        fact.times,
        _source(fields.get("source")),
        _trust(fields.get("trust")),
        int(count) if re.fullmatch(r"[0-9]{1,9}", count) else None,
        fact.block_id if _BLOCK_ID.fullmatch(fact.block_id or "") else None,
        successor[1] if successor else None,
    )


def claims_of_note(properties: Mapping[str, Any]) -> Claims:
    """`valid_to` names the last day on which the note holds, and `expires` the first on which it does not."""
    days: dict[str, date | None] = {}
    for name in _DATED_PROPERTIES:
        with suppress(NoteError):
            named = days_named(str(properties[name]), name) if name in properties else None
            days[name] = named and (named.end if name == "valid_to" else named.start)
    start = days.get("valid_from")
    end = min(filter(None, [days.get("valid_to"), days.get("expires")]), default=None)
    times = [TimeQualifier("valid", start, end)] if start or end else []
    return Claims(times, _source(properties.get("source")), _trust(properties.get("trust")))


def require_dates(properties: Mapping[str, Any]) -> None:
    for name in _DATED_PROPERTIES:
        if str(value := properties.get(name) or "").strip().lower() not in ("", "never"):
            days_named(str(value), name)


def _source(value: object) -> str | None:
    return name if (name := str(value).strip().lower()) in SOURCES else None


def _trust(value: object) -> float | None:
    with suppress(ValueError):
        if 0 <= (trust := float(str(value).replace(",", "."))) <= 1:
            return trust
    return None
