"""Walks links in both directions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, Text, bindparam, func, select, union, union_all

from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.links import link_target
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.tables import files, links, names
from scrubjay.notes.paths import is_note


class Edge(NamedTuple):
    type: str
    written: str
    line: int
    # The file at the other end; None for a link that resolves to nothing.
    other: File | None


class Step(NamedTuple):
    file: File
    depth: int
    type: str
    source: File
    target: File


_EDGE = (links.c.type, links.c.target, links.c.line, *FILE_COLUMNS)
_any_link = links.alias()
# Links that use one of the file's names. Whether each really resolves to it is asked next.
_BY_EACH_KEY = [
    select(_any_link.c.file_id, _any_link.c.position)
    .join(names, (names.c.project_id == _any_link.c.project_id) & (names.c.key == key))
    .where(names.c.file_id == bindparam("file"))
    for key in (_any_link.c.key, _any_link.c.near_key)
]
_NAMING = union(*_BY_EACH_KEY).subquery()
_NAMING_COUNT = select(func.count()).select_from(union_all(*_BY_EACH_KEY).limit(bindparam("most")).subquery())
_NAMES = select(names.c.key).where(names.c.file_id == bindparam("file"))
# With so many more links than are wanted, a walk through the project in order is quicker than a sort.
_HUB_LINKS = 2_000


@lru_cache
def _edges(reach: Reach, incoming: bool, of_hub: bool) -> Select[*tuple[Any, ...]]:
    target, file = link_target(reach), bindparam("file", type_=Text)
    edges = select(*_EDGE).where(links.c.type.is_not(None)).limit(bindparam("most"))
    if not incoming:
        outgoing = edges.select_from(links.outerjoin(files, files.c.id == target))
        return outgoing.where(links.c.file_id == file).order_by(links.c.position)
    if of_hub:
        is_naming = links.c.key.in_(_NAMES) | links.c.near_key.in_(_NAMES)
        edges = edges.select_from(links).where(files.c.project_id == bindparam("project"), is_naming)
    else:
        is_same = (links.c.file_id == _NAMING.c.file_id) & (links.c.position == _NAMING.c.position)
        edges = edges.select_from(_NAMING).join(links, is_same)
    return reach.narrow(
        edges.join(files, files.c.id == links.c.file_id)
        .where(links.c.file_id != file, file == target)
        .order_by(files.c.path_key, links.c.position)
    )


class Graph:
    """Each file's edges are read once, and never more than `most` in each direction."""

    def __init__(self, connection: Connection, reach: Reach, most: int, only_notes: bool = False) -> None:
        self._connection = connection
        self._reach = reach
        self._most = most
        self._only_notes = only_notes
        self._edges: dict[tuple[str, bool], list[Edge]] = {}

    def edges(self, file: File, incoming: bool) -> list[Edge]:
        if (file.id, incoming) not in self._edges:
            rows = self._connection.execute(
                _edges(self._reach, incoming, incoming and self._is_hub(file)),
                {"file": file.id, "project": file.project_id, "most": self._most},
            )
            self._edges[file.id, incoming] = [
                Edge(row.type, row.target, row.line, File(*row[3:]) if row.id else None)
                for row in rows.all()
                if not self._only_notes or is_note(row.path or "")
            ]
        return self._edges[file.id, incoming]

    def walk(self, start: File, depth: int, since: int) -> Iterator[Step]:
        """Each note within `depth` links once, nearest first. It reads no further than is asked for."""
        seen, frontier = {start.id}, [start]
        for distance in range(1, depth + 1):
            reached = []
            for file, incoming in ((file, incoming) for file in frontier for incoming in (False, True)):
                for edge in self.edges(file, incoming):
                    if edge.other and edge.other.id not in seen and edge.other.updated_at >= since:
                        seen.add(edge.other.id)
                        reached.append(edge.other)
                        ends = (edge.other, file) if incoming else (file, edge.other)
                        yield Step(edge.other, distance, edge.type, *ends)
            frontier = reached

    def _is_hub(self, file: File) -> bool:
        many = self._most + _HUB_LINKS
        return self._connection.scalar(_NAMING_COUNT, {"file": file.id, "most": many}) == many
