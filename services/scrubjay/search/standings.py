"""Reads from the catalog how passages stand, for one query."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, select

from scrubjay.catalog.files import FILE_COLUMNS, File, files_with_ids
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.supersessions import in_loops, supersessions
from scrubjay.catalog.tables import files, properties, standings
from scrubjay.notes.claims import Claims
from scrubjay.notes.times import TimeQualifier
from scrubjay.search.entries import file_of
from scrubjay.search.selection import Area
from scrubjay.search.standing import UNMARKED, Replacement, Standing

_BY_KEY = select(standings).where(is_among(standings.c.key, "keys"))
_OF_FILE = select(standings).where(standings.c.file_id == bindparam("file_id"))
_WITH_FILES = select(standings).join(files, files.c.id == standings.c.file_id)
_BY_BLOCK_ID = (
    select(standings.c.block_id, standings.c.key, *FILE_COLUMNS)
    .join(files, files.c.id == standings.c.file_id)
    .where(standings.c.project_id.in_(bindparam("project_ids", expanding=True)))
    .where(is_among(standings.c.block_id, "block_ids"))
    .order_by(files.c.path_key, standings.c.line)
)
_DAYS = select(properties.c.file_id, properties.c.day).where(is_among(properties.c.file_id, "file_ids"))


class Successor(NamedTuple):
    file: File
    # Both are empty for a whole note.
    key: str = ""
    block_id: str = ""


class Standings:
    """A key is a passage's or, for a whole note, the file's id."""

    def __init__(self, connection: Connection, area: Area) -> None:
        self._connection, self._area = connection, area
        self._claims: dict[str, Claims | None] = {}
        self._facts: dict[str, list[Successor]] = {}
        self._whole: set[str] = set()

    def load(self, keys: Collection[str]) -> None:
        """In one query what `of` would ask for one by one."""
        if wanted := {*keys, *map(file_of, keys)}.difference(self._claims):
            self._claims |= dict.fromkeys(wanted)
            self._take(self._connection.execute(_BY_KEY, {"keys": [*wanted]}))

    def marked(self, keys: Collection[str]) -> list[str]:
        """Those that have a standing, which most passages do not."""
        self.load(keys)
        claims, replaced, replacing = self._claims, self._replacements, self._replacing
        return [
            key
            for key in keys
            if claims[key] or claims[note := file_of(key)] or note in replaced or note in replacing
        ]

    def everything(self) -> Iterator[tuple[str, int]]:
        """The key and line of all that has a standing of its own. A whole note's line is 0."""
        stored = _WITH_FILES.where(standings.c.project_id.in_(self._area.project_ids), self._area.clause())
        rows = self._connection.execute(stored).all()
        self._claims = dict.fromkeys(row.file_id for row in rows) | self._claims
        self._take(rows)
        linked = {*self._replacements, *self._replacing}
        self.load(linked)
        yield from ((row.key, row.line) for row in rows)
        yield from ((file_id, 0) for file_id in linked if not self._claims[file_id])

    def keys_by_line(self, file_id: str) -> dict[int, str]:
        """Of a note's facts that have a standing."""
        rows = self._connection.execute(_OF_FILE, {"file_id": file_id}).all()
        self._claims.setdefault(file_id, None)
        self._take(rows)
        return {row.line: row.key for row in rows}

    def load_facts_of(self, file: File) -> None:
        """In one query what following a chain inside this note would ask for link by link."""
        if file.id not in self._whole:
            self._whole.add(file.id)
            for key in self.keys_by_line(file.id).values():
                if (claims := self._claims[key]) and claims.block_id:
                    self._facts.setdefault(claims.block_id, [Successor(file, key, claims.block_id)])

    def of(self, key: str) -> Standing:
        file_id = file_of(key)
        if key not in self._claims or file_id not in self._claims:
            self.load([key])
        note, fact = self._claims[file_id], self._claims[key] if key != file_id else None
        replaced_by, replaces_since = self._replacements.get(file_id), self._replacing.get(file_id)
        if not (note or fact or replaced_by or replaces_since):
            return UNMARKED
        return Standing(note or Claims(), fact or Claims(), replaced_by, replaces_since)

    def successors(self, keys: Collection[str]) -> dict[str, Successor]:
        """What has directly taken the place of each, as far as the caller may see it."""
        standing = {key: self.of(key) for key in self.marked(keys)}
        block_ids = {each.fact.superseded_by for each in standing.values() if each.fact.superseded_by}
        if unknown := {block_id for block_id in block_ids if block_id not in self._facts}:
            self._facts |= {block_id: [] for block_id in unknown}
            asked = {"project_ids": self._area.project_ids, "block_ids": [*unknown]}
            for block_id, key, *file in self._connection.execute(
                self._area.reach.narrow(_BY_BLOCK_ID), asked
            ):
                self._facts[block_id].append(Successor(File(*file), key, block_id))
        found = {}
        for key, each in standing.items():
            if facts := self._facts.get(each.fact.superseded_by or ""):
                # A copy of a note has the same block ids, and its own successors.
                found[key] = next((fact for fact in facts if fact.file.id == file_of(key)), facts[0])
            elif each.replaced_by:
                found[key] = Successor(each.replaced_by.file)
        return found

    def _take(self, rows: Iterable[Row[Any]]) -> None:
        for row in rows:
            times = [
                TimeQualifier(kind, *(day and date.fromordinal(day) for day in days))
                for kind, *days in row.times
            ]
            self._claims[row.key] = Claims(
                times, row.source, row.trust, row.confirmed, row.block_id, row.superseded_by
            )

    @cached_property
    def _replacements(self) -> dict[str, Replacement]:
        """By the old note's id. The earliest successor counts, and a ring of them for nothing."""
        pairs = supersessions(self._connection, self._area.reach, self._area.project_ids)
        if not pairs:
            return {}
        newer = files_with_ids(self._connection, {new for _, new in pairs})
        since = self._first_days(newer.values())
        successor: dict[str, str] = {}
        for old, new in sorted(pairs, key=lambda pair: (since[pair[1]], newer[pair[1]].path_key)):
            successor.setdefault(old, new)
        looping = in_loops(successor)
        return {
            old: Replacement(newer[new], since[new]) for old, new in successor.items() if old not in looping
        }

    @cached_property
    def _replacing(self) -> dict[str, date]:
        return {each.file.id: each.since for each in self._replacements.values()}

    def _first_days(self, notes: Collection[File]) -> dict[str, date]:
        """A note's `valid_from`, else the day that it is about, else the day that it was stored."""
        file_ids = [note.id for note in notes]
        self.load(file_ids)
        about = dict(self._connection.execute(_DAYS, {"file_ids": file_ids}).all())
        days = {}
        for note in notes:
            claims, day = self._claims[note.id], about.get(note.id)
            stored = datetime.fromtimestamp(note.created_at / 1e6).astimezone().date()
            stated = claims.times[0].start if claims and claims.times else None
            days[note.id] = stated or (date.fromordinal(day) if day else stored)
        return days
