"""Links are resolved here, by a join with the names of the moment. No resolution is ever stored."""

from __future__ import annotations

from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, case, func, select

from scrubjay.catalog.tables import links, names
from scrubjay.notes.names import Rank

Value = ColumnElement[Any]


def target_of(
    project_id: Value, key: Value, near_key: Value, markdown: Value, worst: Rank = Rank.ALIAS
) -> Value:
    """The id of the file that a link points at, or null.

    As in Obsidian: the path from the root, the path from the linking note, then the best name.
    A Markdown link tries the path from the linking note first.
    """
    return func.coalesce(
        case((~markdown, best_named(project_id, key, Rank.PATH))),
        best_named(project_id, near_key, Rank.PATH),
        best_named(project_id, key, worst),
    )


def best_named(project_id: Value, key: Value, worst: Rank) -> ScalarSelect[str]:
    name = names.alias()
    return (
        select(name.c.file_id)
        .where(name.c.project_id == project_id, name.c.key == key, name.c.rank <= worst.value)
        .order_by(name.c.rank, name.c.depth, name.c.path_key)
        .limit(1)
        .correlate_except(name)
        .scalar_subquery()
    )


TARGET = target_of(links.c.project_id, links.c.key, links.c.near_key, links.c.markdown)
