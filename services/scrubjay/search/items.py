"""Results smaller than a passage: observations, tasks and relations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, exists, select, true

from scrubjay.catalog.distinct import each_value
from scrubjay.catalog.links import link_target
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import files, links, observations, properties, tasks
from scrubjay.notes.paths import fold
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.selection import NEWEST_FIRST, Area, has_tags
from scrubjay.search.tokens import haystack
from scrubjay.search.words import Word

_CATEGORIES = each_value(observations.c.category, observations.c.project_id == bindparam("project"))


class Item(NamedTuple):
    line: int
    # Its own words, with its note's title.
    text: str
    # What it adds to a hit.
    details: pb.Hit

    def share_of(self, words: Sequence[Word]) -> float:
        tokens = haystack(self.text)
        return sum(word.needle in tokens for word in words) / len(words) if words else 1.0


class Items:
    """What the results must be, or must hold. Only the notes that are asked about are read."""

    def __init__(
        self, connection: Connection, area: Area, request: pb.SearchRequest, tags: Sequence[str]
    ) -> None:
        self._connection, self._area, self._tags = connection, area, tags
        self._by_file: dict[str, list[Item]] = {}
        self._is_whole = False
        self._wanted: ColumnElement[bool] = true()
        self._table: Table
        # Then it is quicker to start from the items than from the newest notes.
        self._are_rare = request.items == "tasks"
        if request.items == "tasks":
            self._table, self._read = tasks, self._tasks
        elif request.items == "relations":
            self._table, self._read, self._wanted = links, self._relations, links.c.type.is_not(None)
        else:
            self._table, self._read = observations, self._observations
            if request.categories:
                self._wanted = observations.c.category.in_(self._spellings(request.categories))
                self._are_rare = True

    @staticmethod
    def are_asked_for(request: pb.SearchRequest) -> bool:
        return request.items in ("tasks", "relations", "observations") or bool(request.categories)

    def clause(self) -> ColumnElement[bool]:
        """Narrows a query on `files` to those in the area that may hold one."""
        table = self._table
        if self._are_rare:
            holding = select(table.c.file_id).where(table.c.project_id.in_(self._area.project_ids))
            return files.c.id.in_(holding.where(self._wanted)) & self._area.check()
        return exists().where(table.c.file_id == files.c.id, self._wanted) & self._area.clause()

    def everything(self) -> dict[str, list[Item]]:
        """By file, newest first."""
        if not self._is_whole:
            self._by_file, self._is_whole = {}, True
            self._take(None)
        return self._by_file

    def load(self, file_ids: Iterable[str]) -> None:
        """In one query what `of` would ask for one by one."""
        if not self._is_whole and (wanted := [each for each in file_ids if each not in self._by_file]):
            self._by_file |= {file_id: [] for file_id in wanted}
            self._take(wanted)

    def of(self, file_id: str) -> list[Item]:
        """In document order."""
        self.load([file_id])
        return self._by_file.get(file_id, [])

    def _take(self, file_ids: list[str] | None) -> None:
        for file_id, item in self._read(file_ids):
            self._by_file.setdefault(file_id, []).append(item)

    def _spellings(self, categories: Sequence[str]) -> list[str]:
        """Neither database folds text as `fold` does."""
        wanted = {fold(category) for category in categories}
        used = (self._connection.scalars(_CATEGORIES, {"project": each}) for each in self._area.project_ids)
        return [each for each in set(chain(*used)) if fold(each) in wanted]

    def _observations(self, file_ids: list[str] | None) -> Iterator[tuple[str, Item]]:
        facts = select(observations, properties.c.tags.label("note_tags")).join(
            properties, properties.c.file_id == observations.c.file_id
        )
        for row in self._rows(facts, file_ids):
            if has_tags([*row.tags, *row.note_tags], self._tags):
                fact = pb.FoundObservation(category=row.category, tags=row.tags, context=row.context)
                text = f"{row.title} {row.category} {row.text} {row.context or ''}"
                yield row.file_id, Item(row.line, text, pb.Hit(observation=fact))

    def _tasks(self, file_ids: list[str] | None) -> Iterator[tuple[str, Item]]:
        for row in self._rows(select(tasks), file_ids):
            task = pb.FoundTask(status=row.status, done=row.status in "xX")
            yield row.file_id, Item(row.line, f"{row.title} {row.text}", pb.Hit(task=task))

    def _relations(self, file_ids: list[str] | None) -> Iterator[tuple[str, Item]]:
        target = files.alias()
        related = select(links, target.c.path.label("resolved")).outerjoin_from(
            links, target, target.c.id == link_target(self._area.reach)
        )
        for row in self._rows(related, file_ids):
            relation = pb.Relation(type=row.type, target=row.target, resolved=row.resolved)
            text = f"{row.title} {row.type} {row.target}"
            yield row.file_id, Item(row.line, text, pb.Hit(relation=relation))

    def _rows(self, statement: Select[Any], file_ids: list[str] | None) -> Iterable[Row[Any]]:
        """Files that are named are known to be in the area."""
        table = self._table
        titled = statement.add_columns(files.c.title).join(files, files.c.id == table.c.file_id)
        chosen = self._area.clause() if file_ids is None else is_among(table.c.file_id, "file_ids")
        ordered = titled.where(chosen, self._wanted).order_by(*NEWEST_FIRST, table.c.position)
        return self._connection.execute(ordered, {} if file_ids is None else {"file_ids": file_ids})
