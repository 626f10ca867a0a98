"""Results smaller than a passage: observations, tasks and relations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, Table, select

from scrubjay.catalog.links import link_target
from scrubjay.catalog.tables import files, links, observations, properties, tasks
from scrubjay.notes.paths import fold
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.selection import Area, has_tags
from scrubjay.search.words import Word, haystack


class Item(NamedTuple):
    line: int
    # Its own words, with its note's title.
    text: str
    # What it adds to a hit.
    details: pb.Hit

    def share_of(self, words: Sequence[Word]) -> float:
        tokens = haystack(self.text)
        return sum(word.needle in tokens for word in words) / len(words) if words else 1.0


def items_by_file(
    connection: Connection, area: Area, request: pb.SearchRequest, tags: Sequence[str]
) -> dict[str, list[Item]] | None:
    """What the results must be, or must hold, in document order. None when any passage will do."""
    if request.items == "tasks":
        found = _tasks(connection, area)
    elif request.items == "relations":
        found = _relations(connection, area)
    elif request.items == "observations" or request.categories:
        found = _observations(connection, area, request.categories, tags)
    else:
        return None
    by_file: dict[str, list[Item]] = {}
    for file_id, item in found:
        by_file.setdefault(file_id, []).append(item)
    return by_file


def _observations(
    connection: Connection, area: Area, categories: Sequence[str], tags: Sequence[str]
) -> Iterator[tuple[str, Item]]:
    wanted = {fold(category) for category in categories}
    facts = select(observations, properties.c.tags.label("note_tags")).join(
        properties, properties.c.file_id == observations.c.file_id
    )
    for row in _rows(connection, area, facts, observations):
        if (not wanted or fold(row.category) in wanted) and has_tags([*row.tags, *row.note_tags], tags):
            fact = pb.FoundObservation(category=row.category, tags=row.tags, context=row.context)
            yield (
                row.file_id,
                Item(
                    row.line,
                    f"{row.title} {row.category} {row.text} {row.context or ''}",
                    pb.Hit(observation=fact),
                ),
            )


def _tasks(connection: Connection, area: Area) -> Iterator[tuple[str, Item]]:
    for row in _rows(connection, area, select(tasks), tasks):
        task = pb.FoundTask(status=row.status, done=row.status in "xX")
        yield row.file_id, Item(row.line, f"{row.title} {row.text}", pb.Hit(task=task))


def _relations(connection: Connection, area: Area) -> Iterator[tuple[str, Item]]:
    target = files.alias()
    related = select(links, target.c.path.label("resolved")).outerjoin_from(
        links, target, target.c.id == link_target(area.reach)
    )
    for row in _rows(connection, area, related.where(links.c.type.is_not(None)), links):
        relation = pb.Relation(type=row.type, target=row.target, resolved=row.resolved)
        yield row.file_id, Item(row.line, f"{row.title} {row.type} {row.target}", pb.Hit(relation=relation))


def _rows(connection: Connection, area: Area, statement: Select[Any], table: Table) -> Iterator[Row[Any]]:
    in_area = (
        statement.add_columns(files.c.title).join(files, files.c.id == table.c.file_id).where(area.clause())
    )
    yield from connection.execute(
        in_area.order_by(files.c.updated_at.desc(), files.c.path_key, files.c.id, table.c.position)
    )
