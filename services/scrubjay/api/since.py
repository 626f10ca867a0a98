"""The `since` and `expires` arguments: how far back to look, and how long something lasts."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from scrubjay.api.errors import Code, Refusal

SINCE = "Only what changed since: 7d, 2 weeks, yesterday or a date."
EXPIRES = "A span (12h, 30d, 6 months), a date, or never."

_SPAN = re.compile(r"(?:last |past )?(\d{1,5})? ?([a-z]+?)s?(?: ago)?")
_HOURS = {"min": 1 / 60, "minute": 1 / 60, "h": 1, "hour": 1, "d": 24, "day": 24, "w": 168, "week": 168}
_HOURS |= {"s": 1 / 3600, "sec": 1 / 3600, "second": 1 / 3600}
_HOURS |= {"mo": 720, "month": 720, "y": 8760, "year": 8760}


def parse_since(text: str | None, now: datetime, argument: str = "since") -> datetime:
    """Days begin, and dates are read, in the time zone of `now`."""
    beginning = datetime.fromtimestamp(0, UTC)
    if not text:
        return beginning
    words = " ".join(text.lower().split())
    if words in ("today", "yesterday"):
        return now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=words == "yesterday")
    if (span := _span(words)) is not None:
        return now - min(span, now - beginning)
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        forms = "a span (12h, 7d, 2 weeks, 3 months), today, yesterday or a date (2026-03-04)"
        raise Refusal(Code.INVALID_ARGUMENT, f"{argument} is {text!r}; give {forms}.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def parse_expiry(text: str, now: datetime) -> datetime | None:
    words = " ".join(text.lower().split())
    if words == "never":
        return None
    with suppress(ValueError, OverflowError):
        if (span := _span(words)) is not None and words[0].isdigit() and "ago" not in words:
            moment = now + span
        else:
            moment = datetime.fromisoformat(text.strip())
        moment = moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
        if now < moment and moment.year < 9999:
            return moment
    raise Refusal(Code.INVALID_ARGUMENT, f"expires is {text!r}, which is no time in the future. {EXPIRES}")


def _span(words: str) -> timedelta | None:
    found = _SPAN.fullmatch(words)
    return timedelta(hours=int(found[1] or 1) * _HOURS[found[2]]) if found and found[2] in _HOURS else None
