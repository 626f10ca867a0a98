"""Queries on all of a project's relations. The database resolves and counts them, so none is held here."""

from __future__ import annotations

from typing import Any

from sqlalchemy import CTE, ColumnElement, Select, except_, func, select, union_all

from scrubjay.catalog.files import FILE_COLUMNS, IS_GENERATED
from scrubjay.catalog.links import link_target
from scrubjay.catalog.tables import files, links
from scrubjay.search.selection import Area

_PATH = func.lower(files.c.path)
# A generated page is no note.
IS_NOTE = (_PATH.endswith(".md") | _PATH.endswith(".markdown")) & ~IS_GENERATED


def relations(area: Area) -> Select[*tuple[Any, ...]]:
    """The `source`, `target` and `type` of each that the caller may see, in the area's folder or not."""
    [project] = area.projects
    ends = links.c.file_id.label("source"), link_target(project.reach).label("target")
    written = select(*ends, links.c.type).join_from(files, links, files.c.id == links.c.file_id)
    return project.reach.narrow(written.where(files.c.project_id == project.id, links.c.type.is_not(None)))


def resolved(area: Area) -> CTE:
    """`relations`, worked out once however often a query reads them."""
    return relations(area).cte().prefix_with("MATERIALIZED")


def edges(among: CTE, *conditions: ColumnElement[bool]) -> CTE:
    """Those that lead to another note, which meets the conditions."""
    to_files = select(among.c.source, among.c.target).join(files, files.c.id == among.c.target)
    return to_files.where(IS_NOTE, among.c.source != among.c.target, *conditions).cte()


def orphans_of(area: Area, linked: CTE) -> Select[*tuple[Any, ...]]:
    notes = select(files.c.id).where(area.clause(), IS_NOTE)
    alone = except_(notes, select(linked.c.source), select(linked.c.target)).subquery()
    return select(*FILE_COLUMNS).join_from(alone, files, files.c.id == alone.c.id)


def best_linked_first(area: Area) -> Select[*tuple[Any, ...]]:
    """The area's notes, by their links with each other."""
    written = relations(area).where(area.clause(), IS_NOTE).cte().prefix_with("MATERIALIZED")
    inside = edges(written, area.check())
    notes = select(files.c.id).where(area.clause(), IS_NOTE)
    # Each note is counted once more, so that one with no links is there too.
    ends = union_all(notes, select(inside.c.source), select(inside.c.target)).subquery()
    degrees = select(ends.c.id, func.count().label("degree")).group_by(ends.c.id).subquery()
    ranked = select(*FILE_COLUMNS).join_from(degrees, files, files.c.id == degrees.c.id)
    return ranked.order_by(degrees.c.degree.desc(), files.c.path_key)
