"""Time qualifiers, such as `@effective[2026-06-10,2026-07-27)`, as half-open ranges of days."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from scrubjay.notes.days import Days, today
from scrubjay.notes.errors import NoteError

KINDS = ("effective", "valid", "occurred", "due", "mentioned")
# These hold from their date onwards. The other kinds name the day, month or year itself.
LASTING_KINDS = ("effective", "valid")

_QUALIFIER = re.compile(
    rf"@(?P<kind>{'|'.join(KINDS)})"
    r"""(?::?(?P<opening>[\[(])(?P<start>[^,\[\]()]{0,40}),(?P<end>[^,\[\]()]{0,40})(?P<closing>[\])])"""
    r"""|:"(?P<quoted>[^"]{1,40})"|:(?P<bare>\S{1,40}))(?:\s+|\Z)"""
)
_RANGE = re.compile(r"([\[(]?)([^\[\]()]*?)(?:,|\.\.| to )([^\[\]()]*)([\])]?)")
_SPAN = re.compile(r"(\d{1,9}) ?([a-z]+?)?s?")
# The units of `api.since`, which this package may not import. Here months and years follow the calendar.
_UNITS = {"s": "seconds", "sec": "seconds", "min": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_UNITS |= {"mo": "months", "y": "years"}
_UNITS |= {unit.removesuffix("s"): unit for unit in _UNITS.values()}
_MONTHS = "january february march april may june july august september october november december"
MONTH_NAMES = _MONTHS.split()
_MONTH_NUMBERS = {name[:n]: number for number, name in enumerate(MONTH_NAMES, 1) for n in (3, 4, 9)}
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_DATE_FORMS = [
    re.compile(r"(?P<year>\d{4})(?:-(?P<month>\d\d)(?:-(?P<day>\d\d)(?:[t ]\d\d:\d\d[\d:.z+-]*)?)?)?"),
    re.compile(rf"(?P<month>[a-z]+)\.?(?: {_DAY})?,? (?P<year>\d{{4}})"),
    re.compile(rf"{_DAY} (?P<month>[a-z]+)\.?,? (?P<year>\d{{4}})"),
]


@dataclass(frozen=True)
class TimeQualifier:
    """`start` is the first day and `end` the day after the last. None is an open end."""

    kind: str
    start: date | None
    end: date | None

    @property
    def days(self) -> Days:
        return Days(self.start, self.end)

    @property
    def is_lasting(self) -> bool:
        return self.kind in LASTING_KINDS


def leading_qualifiers(text: str, position: int) -> tuple[list[tuple[str, TimeQualifier]], int]:
    """The qualifiers that stand at `position`, each as typed and as read, and where the rest starts."""
    qualifiers = []
    while match := _QUALIFIER.match(text, position):
        try:
            qualifiers.append((match[0].strip(), _qualifier(match)))
        except (ValueError, OverflowError):
            break
        position = match.end()
    return qualifiers, position


def days_named(text: str, argument: str) -> Days:
    """A day, a month or a year."""
    try:
        first, last = _period(text)
        return Days(first, last + timedelta(days=1))
    except (ValueError, OverflowError):
        forms = "a day (2026-03-04), a month (2026-03 or March 2026) or a year"
        raise NoteError(f"{argument} is {text[:80]!r}, which is no date. Give {forms}.") from None


def range_named(text: str, argument: str) -> Days:
    """What `days_named` takes, or two ends. Without a closing `)` the last one is included."""
    with suppress(NoteError):
        return days_named(text, argument)
    with suppress(ValueError, OverflowError):
        if len(text) < 100 and (ends := _RANGE.fullmatch(text.strip())):
            days = Days(_bound(ends[2], after=ends[1] == "("), _bound(ends[3], after=ends[4] != ")"))
            if not days.is_empty:
                return days
    forms = "[2026-03-01,2026-04-01), an open end as in [2026-03-01,), or a month such as 2026-03"
    raise NoteError(f"{argument} is {text[:80]!r}, which is no range of days. Give {forms}.")


def end_after(ttl: str, start: date | None) -> date:
    """Facts hold for whole days, so a span of hours lasts to the end of the day in which it runs out."""
    span = _SPAN.fullmatch(ttl.strip().lower())
    unit = span and _UNITS.get(span[2])
    with suppress(OverflowError, ValueError):
        if span and unit in ("months", "years") and int(span[1]):
            first = start or today()
            year, month = divmod(
                first.year * 12 + first.month - 1 + int(span[1]) * (12 if unit == "years" else 1), 12
            )
            return date(year, month + 1, min(first.day, monthrange(year, month + 1)[1]))
        if span and unit and int(span[1]):
            length = timedelta(**{unit: int(span[1])})
            if length % timedelta(days=1):
                began = datetime.combine(start, time.min) if start else datetime.now().astimezone()
                return (began + length).date() + timedelta(days=1)
            return (start or today()) + length
        if not span:
            return _period(ttl)[0]
    raise NoteError(
        f"ttl is {ttl[:80]!r}. Give a span with its unit (12h, 7d, 3 months) or the date on which it ends."
    )


def first_day(text: str) -> date:
    """Of the day, month or year that the text names. Raises ValueError if it names none."""
    return _period(text)[0]


def _qualifier(match: re.Match[str]) -> TimeQualifier:
    kind = match["kind"]
    if not match["opening"]:
        first, last = _period(match["quoted"] or match["bare"])
        return TimeQualifier(kind, first, None if kind in LASTING_KINDS else last + timedelta(days=1))
    start = _bound(match["start"], after=match["opening"] == "(")
    end = _bound(match["end"], after=match["closing"] == "]")
    # An empty range is allowed: a fact can be superseded on the day it was stated.
    if start and end and end < start:
        raise ValueError("the range ends before it starts")
    return TimeQualifier(kind, start, end)


def _bound(text: str, *, after: bool) -> date | None:
    if not text.strip():
        return None
    first, last = _period(text)
    return last + timedelta(days=1) if after else first


def _period(text: str) -> tuple[date, date]:
    """The first and last day of the day, month or year that the text names."""
    typed = " ".join(text.lower().split())
    match = next(filter(None, (form.fullmatch(typed) for form in _DATE_FORMS)), None)
    if match is None:
        raise ValueError("not a date")
    year = int(match["year"])
    if not match["month"]:
        return date(year, 1, 1), date(year, 12, 31)
    month = _MONTH_NUMBERS.get(match["month"]) or int(match["month"])
    if not match["day"]:
        return date(year, month, 1), date(year, month, monthrange(year, month)[1])
    day = date(year, month, int(match["day"]))
    return day, day
