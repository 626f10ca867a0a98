"""The day, month or year that a question names, and how well a note's date agrees with it."""

from __future__ import annotations

import re
from datetime import date, timedelta
from typing import NamedTuple

from scrubjay.notes.times import MONTH_NAMES

_NAME = "|".join([*MONTH_NAMES, *(month[:3] for month in MONTH_NAMES), "sept"])
_MONTH, _DAY, _YEAR = (
    rf"(?P<month>{_NAME})\b\.?",
    r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b",
    r"(?P<year>(?:19|20)\d\d)\b",
)
_FORMS = [
    re.compile(rf"\b{form}")
    for form in (
        rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
        rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        # By itself, "may" or "march" is as likely a verb.
        rf"(?:in|of|during|the|last|early|late|mid)[ -]{_MONTH}",
        rf"(?<![-/.#]){_YEAR}",
    )
]
# People write about things for some days after they happen.
_DAYS_AFTER = 7


class Period(NamedTuple):
    """A part that is None may be anything."""

    year: int | None
    month: int | None
    day: int | None

    def holds(self, day: date) -> bool:
        return all(
            part in (None, actual) for part, actual in zip(self, (day.year, day.month, day.day), strict=True)
        )


def named_period(question: str, today: date) -> Period | None:
    text = " ".join(question.lower().split())
    if match := next(filter(None, (form.search(text) for form in _FORMS)), None):
        parts = match.groupdict()
        year, month, day = (parts.get(name) for name in Period._fields)
        if month and not month.isdigit():
            month = str([name[:3] for name in MONTH_NAMES].index(month[:3]) + 1)
        return Period(*(int(part) if part else None for part in (year, month, day)))
    if match := re.search(r"\b(?:today|(yesterday))\b", text):
        meant = today - timedelta(days=bool(match[1]))
        return Period(meant.year, meant.month, meant.day)
    return None


def agreement(period: Period, day: date) -> float:
    """1 inside the period, and a half in the week after it."""
    if period.holds(day):
        return 1.0
    earlier = (date.fromordinal(max(1, day.toordinal() - back)) for back in range(1, _DAYS_AFTER + 1))
    return 0.5 if any(map(period.holds, earlier)) else 0.0
