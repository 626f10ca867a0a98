"""Which notes a search may return at all: its filters, applied before anything is ranked."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, folders, properties
from scrubjay.notes.paths import clean_path, fold
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.conditions import EVERY_FILE, FileSet
from scrubjay.search.entries import Within, place
from scrubjay.search.property_filter import compile_filters

NEWEST_FIRST = files.c.updated_at.desc(), files.c.path_key, files.c.id
_FOLDER = select(folders.c.path).where(
    is_among(folders.c.project_id, "project_ids"), folders.c.path_key == bindparam("key")
)


@dataclass(frozen=True)
class Area:
    """The projects that a query covers, and one folder of them."""

    projects: Sequence[Project]
    folder_key: str = ""

    @property
    def project_ids(self) -> list[str]:
        return [project.id for project in self.projects]

    @property
    def reach(self) -> Reach:
        """All that the caller may see, which is the same in each project."""
        return self.projects[0].reach

    @cached_property
    def covered(self) -> Reach:
        return self.reach.inside(self.folder_key)

    def project(self, project_id: str) -> Project:
        return next(project for project in self.projects if project.id == project_id)

    def clause(self) -> ColumnElement[bool]:
        """Narrows a query on `files`."""
        in_projects = files.c.project_id.in_(self.project_ids)
        return in_projects & self.covered.clause(files.c.path_key)

    def within(self, file_ids: Sequence[str] | None = None) -> Within:
        places = [place(project.id, key) for project in self.projects for key in self.covered.folders or [""]]
        return Within(self.projects[0].workspace_id, places, file_ids)


def area_of(connection: Connection, projects: Sequence[Project], path: str, max_path_bytes: int) -> Area:
    area = Area(projects, fold(clean_path(path, max_path_bytes)))
    asked = {"project_ids": area.project_ids, "key": area.folder_key}
    if area.folder_key and not (
        area.reach.shows_folder(area.folder_key) and connection.scalar(_FOLDER, asked)
    ):
        raise Refusal(
            Code.NOT_FOUND, f"There is no folder {path!r}. For one note, give `identifier` instead."
        )
    return area


def selected(connection: Connection, area: Area, request: pb.SearchRequest) -> FileSet:
    chosen = EVERY_FILE
    if request.identifier:
        named = [identifiers.find(connection, project, request.identifier) for project in area.projects]
        if not any(named):
            raise identifiers.not_found(connection, area.projects[0], request.identifier)
        chosen = FileSet(frozenset(file.id for file in named if file))
    conditions = _of_types(connection, area, request)
    if request.since:
        conditions.append(files.c.updated_at >= request.since)
    if request.tags:
        rows = _described(connection, area, *conditions)
        ids = frozenset(row.id for row in rows if has_tags(row.all_tags, request.tags))
    elif conditions:
        named_ids = select(files.c.id).join(properties, properties.c.file_id == files.c.id)
        ids = frozenset(connection.scalars(named_ids.where(area.clause(), *conditions)).all())
    else:
        return chosen
    return chosen.both(FileSet(ids))


def with_properties(
    connection: Connection, area: Area, request: pb.SearchRequest
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Of the notes whose type the request allows."""
    rows = _described(connection, area, *_of_types(connection, area, request), with_frontmatter=True)
    return ((row.id, filterable(row)) for row in rows)


def _of_types(connection: Connection, area: Area, request: pb.SearchRequest) -> list[ColumnElement[bool]]:
    """There are few types, so each is judged once, and the database finds its notes."""
    named = {fold(name) for name in request.note_types}
    filters = {key: test for key, test in json.loads(request.filters or "{}").items() if key == "type"}
    if not (named or filters):
        return []
    passes = compile_filters(filters)
    used = select(properties.c.type).where(properties.c.project_id.in_(area.project_ids)).distinct()
    allowed = (each for each in connection.scalars(used) if not named or fold(each) in named)
    return [properties.c.type.in_([each for each in allowed if passes({"type": each})])]


def tagged(connection: Connection, area: Area, tag: str) -> frozenset[str]:
    return frozenset(row.id for row in _described(connection, area) if has_tags(row.all_tags, [tag]))


def has_tags(tags: Collection[str], wanted: Iterable[str]) -> bool:
    """`beds` also finds `beds/north`, as in Obsidian."""
    return all(
        any(f"{fold(tag)}/".startswith(f"{fold(name).strip('#/')}/") for tag in tags) for name in wanted
    )


def filterable(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    """A note has a title, a type and tags whether or not, and however, its frontmatter spells them."""
    frontmatter: dict[str, Any] = row.frontmatter
    return frontmatter | {"title": row.title, "type": row.type, "tags": row.tags or None}


def _described(
    connection: Connection, area: Area, *conditions: ColumnElement[bool], with_frontmatter: bool = False
) -> Iterator[Row[Any]]:
    more = [files.c.title, properties.c.tags, properties.c.frontmatter] if with_frontmatter else []
    described = select(files.c.id, properties.c.type, properties.c.all_tags, *more)
    yield from connection.execute(
        described.join(properties, properties.c.file_id == files.c.id).where(area.clause(), *conditions)
    )
