"""Links are resolved here, by a join with the names of the moment. No resolution is ever stored."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Boolean, ColumnElement, Connection, ScalarSelect, Select, bindparam, case, func, select

from scrubjay.catalog.reach import Reach
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, links, names
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.names import LinkKeys, Rank, link_keys

Value = ColumnElement[Any]


class Linked(NamedTuple):
    id: str
    type_key: str | None


@lru_cache
def link_target(reach: Reach, worst: Rank = Rank.ALIAS) -> Value:
    """For a query on `links`."""
    return _target_of(reach, links.c.project_id, links.c.key, links.c.near_key, links.c.markdown, worst)


def leads_to(connection: Connection, project: Project, source_path: str, link: Link) -> str | None:
    """The id of the file that `link` would point at, were it written in the note at `source_path`."""
    keys = link_keys(source_path, link)
    target = look_up(connection, project, keys, link.markdown) if keys else None
    return target.id if target else None


def look_up(connection: Connection, project: Project, keys: LinkKeys, markdown: bool) -> Linked | None:
    values = {"project": project.id, "key": keys.key, "near_key": keys.near_key, "markdown": markdown}
    row = connection.execute(_would_resolve(project.reach), values).first()
    return Linked(*row) if row else None


@lru_cache
def _would_resolve(reach: Reach) -> Select[str, str]:
    markdown = bindparam("markdown", type_=Boolean)
    target = _target_of(reach, bindparam("project"), bindparam("key"), bindparam("near_key"), markdown)
    return select(files.c.id, files.c.type_key).where(files.c.id == target)


def _target_of(
    reach: Reach, project_id: Value, key: Value, near_key: Value, markdown: Value, worst: Rank = Rank.ALIAS
) -> Value:
    """The id of the file in reach that a link points at, or null.

    As in Obsidian: the path from the root, the path from the linking note, then the best name.
    A Markdown link tries the path from the linking note first.
    """
    return func.coalesce(
        case((~markdown, best_named(reach, project_id, key, Rank.PATH))),
        best_named(reach, project_id, near_key, Rank.PATH),
        best_named(reach, project_id, key, worst),
    )


def best_named(reach: Reach, project_id: Value, key: Value, worst: Rank) -> ScalarSelect[str]:
    name = names.alias()
    return (
        select(name.c.file_id)
        .where(name.c.project_id == project_id, name.c.key == key, name.c.rank <= worst.value)
        .where(reach.clause(name.c.path_key))
        .order_by(name.c.rank, name.c.depth, name.c.path_key)
        .limit(1)
        .correlate_except(name)
        .scalar_subquery()
    )
