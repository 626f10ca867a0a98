"""Whether a passage still holds: what its fact and its note claim, and what has taken its place."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from scrubjay.catalog.files import File
from scrubjay.notes.claims import Claims
from scrubjay.notes.days import Days, today
from scrubjay.notes.times import TimeQualifier

State = Literal["current", "superseded", "expired", "upcoming"]


class Replacement(NamedTuple):
    """A note that supersedes another, from this day on."""

    file: File
    since: date


@dataclass(frozen=True)
class Standing:
    """A fact inherits from its note, and holds only while the note does."""

    note: Claims = field(default_factory=Claims)
    fact: Claims = field(default_factory=Claims)
    replaced_by: Replacement | None = None
    # The day from which the note has replaced another.
    replaces_since: date | None = None

    @property
    def source(self) -> str | None:
        return self.fact.source or self.note.source

    @property
    def trust(self) -> float | None:
        return self.note.trust if self.fact.trust is None else self.fact.trust

    @property
    def is_superseded(self) -> bool:
        return bool(self.fact.superseded_by or self.replaced_by)

    @property
    def lasting(self) -> list[TimeQualifier]:
        """When it holds. Empty if nothing says."""
        own = [time for time in self.fact.times if time.is_lasting]
        bounds = self.note.times[0].days if self.note.times else Days()
        if not (own or bounds.start):
            bounds = Days(self.replaces_since, bounds.end)
        if self.replaced_by:
            bounds = bounds.until(self.replaced_by.since)
        if self.fact.superseded_by and not any(time.end for time in own):
            # Marked by hand, with no day given.
            bounds = bounds.until(today())
        if own:
            return [TimeQualifier(time.kind, *time.days.within(bounds)) for time in own]
        return [TimeQualifier("valid", *bounds)] if bounds != Days() else []

    @property
    def times(self) -> list[TimeQualifier]:
        return [*self.lasting, *(time for time in self.fact.times if not time.is_lasting)]

    def state(self, asked: Days) -> State:
        periods = [time.days for time in self.lasting]
        if not periods or any(period.overlaps(asked) for period in periods):
            return "current"
        if asked.end and any(period.overlaps(Days(asked.end)) for period in periods):
            return "upcoming"
        return "superseded" if self.is_superseded else "expired"


UNMARKED = Standing()
