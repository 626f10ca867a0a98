"""Which notes and facts still hold, and which have expired."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import date

from sqlalchemy import Connection, select

from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, observations
from scrubjay.notes.days import Days, today
from scrubjay.search.entries import file_of
from scrubjay.search.selection import Area
from scrubjay.search.standing import UNMARKED
from scrubjay.search.standings import Standings
from scrubjay.search.tidying.duplicate_facts import Stated


class Currency:
    """A place is a file's id and a line, which is 0 for the whole note."""

    def __init__(self, connection: Connection, project: Project) -> None:
        standings, now = Standings(connection, Area([project])), Days.only(today())
        self._connection = connection
        self._marked = {(file_of(key), line): standings.of(key) for key, line in standings.everything()}
        # The first day on which each no longer held. What was superseded has been dealt with.
        self.expired: dict[tuple[str, int], date] = {
            place: max(time.end or date.min for time in standing.lasting)
            for place, standing in self._marked.items()
            if standing.state(now) == "expired"
        }
        self.outdated = {
            *self.expired,
            *(place for place, each in self._marked.items() if each.is_superseded),
        }
        self.outdated_notes = {file_id for file_id, line in self.outdated if not line}

    def facts(self, area: Area, notes: Mapping[str, File]) -> Iterator[Stated]:
        stored = select(observations).join(files, files.c.id == observations.c.file_id).where(area.clause())
        for row in self._connection.execute(stored.order_by(files.c.path_key, observations.c.position)):
            if note := notes.get(row.file_id):
                claims = self._marked.get((note.id, row.line), UNMARKED).fact
                # Two open ranges both hold today, whichever day each was first said on.
                when = " ".join(str(time) for time in claims.times if time.end or not time.is_lasting)
                yield Stated(note, row.line, row.category, row.text, row.context, claims.block_id, when)
