"""The notes that links say are superseded by others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Select, select

from scrubjay.catalog.links import link_target
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.tables import files, links

_SUPERSEDES = ["supersedes", "Supersedes"]
_SUPERSEDED_BY = ["superseded_by", "superseded-by", "superseded by", "Superseded by"]


def supersessions(connection: Connection, reach: Reach, project_ids: Sequence[str]) -> list[tuple[str, str]]:
    """The ids of each old note and its successor, where both are in reach."""
    edges = connection.execute(
        _edges(reach), {"project_ids": project_ids, "types": _SUPERSEDES + _SUPERSEDED_BY}
    )
    return [(to, of) if type in _SUPERSEDES else (of, to) for type, of, to in edges if to]


def in_loops(successor: Mapping[str, str]) -> set[str]:
    looping, seen = set[str](), set[str]()
    for note in successor:
        path = []
        while note in successor and note not in seen:
            seen.add(note)
            path.append(note)
            note = successor[note]
        looping.update(path[path.index(note) :] if note in path else ())
    return looping


@lru_cache
def _edges(reach: Reach) -> Select[*tuple[Any, ...]]:
    return reach.narrow(
        select(links.c.type, links.c.file_id, link_target(reach))
        .join_from(links, files, files.c.id == links.c.file_id)
        .where(is_among(links.c.project_id, "project_ids"), is_among(links.c.type, "types"))
    )
