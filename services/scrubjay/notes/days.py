"""Half-open ranges of days."""

from datetime import date, datetime, timedelta
from typing import NamedTuple, Self


class Days(NamedTuple):
    """`start` is the first day and `end` the day after the last. None is an open end."""

    start: date | None = None
    end: date | None = None

    @classmethod
    def only(cls, day: date) -> Self:
        return cls(day, day + timedelta(days=1))

    @property
    def is_empty(self) -> bool:
        return bool(self.start and self.end and self.end <= self.start)

    def within(self, other: "Days") -> "Days":
        starts, ends = (filter(None, pair) for pair in zip(self, other, strict=True))
        return Days(max(starts, default=None), min(ends, default=None))

    def overlaps(self, other: "Days") -> bool:
        return not self.within(other).is_empty

    def until(self, end: date) -> "Days":
        """Ended no later than this, and never before it starts."""
        return Days(self.start, max(min(self.end or end, end), self.start or date.min))

    def __str__(self) -> str:
        return f"[{self.start or ''},{self.end or ''})"


def today() -> date:
    """In the server's time zone."""
    return datetime.now().astimezone().date()
