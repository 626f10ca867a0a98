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
from scrubjay.catalog.tables import IS_TYPED, files, folders, properties
from scrubjay.notes.paths import clean_path, fold
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.conditions import EVERY_FILE, FileSet
from scrubjay.search.entries import Within, place
from scrubjay.search.property_filter import compile_filters

NEWEST_FIRST = files.c.updated_at.desc(), files.c.path_key, files.c.id
_UNTYPED = "note"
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

    def check(self) -> ColumnElement[bool]:
        """`clause`, for a query that finds its few files some other way.

        No index serves it, or SQLite would start from that one and go through the whole area.
        """
        project_id, path_key = files.c.project_id.concat(""), files.c.path_key.concat("")
        return project_id.in_(self.project_ids) & self.covered.clause(path_key)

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
    types = _allowed_types(connection, area, request)
    named_ids = select(files.c.id).join(properties, properties.c.file_id == files.c.id)
    recent = [files.c.updated_at >= request.since] if request.since else []
    if request.tags:
        rows = _described(connection, _of_types(area, types), *recent)
        ids = frozenset(row.id for row in rows if has_tags(row.all_tags, request.tags))
    elif types and _UNTYPED in types and not (request.query or recent):
        # Most notes have no type, and a listing needs no list of them.
        others = named_ids.where(_typed(area), properties.c.type.not_in(types))
        return chosen.both(FileSet(frozenset(connection.scalars(others)), inverted=True))
    elif recent or types is not None:
        ids = frozenset(connection.scalars(named_ids.where(_of_types(area, types), *recent)).all())
    else:
        return chosen
    return chosen.both(FileSet(ids))


def with_properties(
    connection: Connection, area: Area, request: pb.SearchRequest
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Of the notes whose type the request allows."""
    allowed = _of_types(area, _allowed_types(connection, area, request))
    rows = _described(connection, allowed, with_frontmatter=True)
    return ((row.id, filterable(row)) for row in rows)


def _allowed_types(connection: Connection, area: Area, request: pb.SearchRequest) -> list[str] | None:
    """There are few types, so each is judged once, and the database finds its notes."""
    named = {fold(name) for name in request.note_types}
    filters = {key: test for key, test in json.loads(request.filters or "{}").items() if key == "type"}
    if not (named or filters):
        return None
    passes = compile_filters(filters)
    used = select(properties.c.type).where(properties.c.project_id.in_(area.project_ids), IS_TYPED).distinct()
    allowed = (each for each in (_UNTYPED, *connection.scalars(used)) if not named or fold(each) in named)
    return [each for each in allowed if passes({"type": each})]


def _of_types(area: Area, types: list[str] | None) -> ColumnElement[bool]:
    """Narrows a query on `files` and `properties` to the area, and to these types."""
    if types is None:
        return area.clause()
    return (area.clause() if _UNTYPED in types else _typed(area)) & properties.c.type.in_(types)


def _typed(area: Area) -> ColumnElement[bool]:
    return properties.c.project_id.in_(area.project_ids) & IS_TYPED & area.check()


def tagged(connection: Connection, area: Area, tag: str) -> frozenset[str]:
    return frozenset(row.id for row in _described(connection, area.clause()) if has_tags(row.all_tags, [tag]))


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
    connection: Connection, *conditions: ColumnElement[bool], with_frontmatter: bool = False
) -> Iterator[Row[Any]]:
    more = [files.c.title, properties.c.tags, properties.c.frontmatter] if with_frontmatter else []
    described = select(files.c.id, properties.c.type, properties.c.all_tags, *more)
    yield from connection.execute(
        described.join(properties, properties.c.file_id == files.c.id).where(*conditions)
    )
