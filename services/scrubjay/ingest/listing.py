"""bm_list, and a project's recent changes."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase
from posixpath import basename

from sqlalchemy import Connection, bindparam, select, true

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import FILE_COLUMNS, IN_PROJECT, IS_GENERATED, File
from scrubjay.catalog.reach import is_under, reach_of
from scrubjay.catalog.scope import Project, find_project, visible_projects
from scrubjay.catalog.tables import files, folders, revisions
from scrubjay.catalog.values import iso, page_of
from scrubjay.ingest.folders import folder_at
from scrubjay.ingest.store import Store
from scrubjay.notes.globs import PathGlob
from scrubjay.notes.paths import clean_path, fold, is_note
from scrubjay.rpc.v1 import ingest_pb2 as pb

_ORDERS = {
    "title_asc": (files.c.title_key, files.c.path_key),
    "title_desc": (files.c.title_key.desc(), files.c.path_key.desc()),
    "updated_asc": (files.c.seq,),
    "updated_desc": (files.c.seq.desc(),),
}
_CHILD_FILES = {
    sort: IN_PROJECT.where(files.c.folder_key == bindparam("folder"))
    .order_by(*order)
    .limit(bindparam("most"))
    for sort, order in _ORDERS.items()
}
_CHILD_FOLDERS = (
    select(folders.c.path)
    .where(folders.c.project_id == bindparam("project_id"), folders.c.parent_key == bindparam("folder"))
    .order_by(folders.c.path_key)
)
_NO_LIMIT = 2**31 - 1


def list_folder(store: Store, request: pb.ListRequest) -> pb.ListResponse:
    folder = clean_path(request.path, store.settings.max_path_bytes)
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        found, has_more = page_of(
            _entries(connection, project, fold(folder), request), request.page, request.page_size
        )
        if not found and folder and not folder_at(connection, project, folder):
            raise Refusal(
                Code.NOT_FOUND, f"Project {project.name} has no folder {folder}. List / to see its folders."
            )
    results = [
        pb.ListEntry(
            kind="note" if is_note(entry.path) else "file", file_path=entry.path, note=entry.keys(project)
        )
        if isinstance(entry, File)
        else pb.ListEntry(kind="folder", file_path=entry)
        for entry in found
    ]
    return pb.ListResponse(results=results, has_more=has_more)


def _entries(
    connection: Connection, project: Project, folder_key: str, request: pb.ListRequest
) -> Iterator[str | File]:
    """Folders, then files. A glob with a `/` or `**` looks at every file beneath instead."""
    glob = fold(request.glob) or "*"
    most = _NO_LIMIT if request.glob else min(request.page * request.page_size + 1, _NO_LIMIT)
    values = {"project_id": project.id, "folder": folder_key, "most": most}
    if "/" in glob or "**" in glob:
        pattern = PathGlob(glob)
        inside = is_under(files.c.path_key, folder_key) if folder_key else true()
        beneath = project.reach.narrow(IN_PROJECT).where(inside)
        for row in connection.execute(beneath.order_by(*_ORDERS[request.sort]), values):
            if pattern.matches(row.path_key.removeprefix(f"{folder_key}/")):
                yield File(*row)
        return
    for path in connection.scalars(_CHILD_FOLDERS, values).all():
        if fnmatchcase(fold(basename(path)), glob) and project.reach.shows_folder(fold(path)):
            yield path
    for row in connection.execute(project.reach.narrow(_CHILD_FILES[request.sort]), values):
        if fnmatchcase(basename(row.path_key), glob):
            yield File(*row)


def recent(store: Store, request: pb.RecentRequest) -> pb.RecentResponse:
    with store.catalog.reading() as connection:
        projects = {
            project.id: project for project in visible_projects(connection, request.scope, request.project)
        }
        newest = (
            select(revisions.c.action, revisions.c.author, revisions.c.agent, revisions.c.key, *FILE_COLUMNS)
            .join(
                revisions, (revisions.c.project_id == files.c.project_id) & (revisions.c.seq == files.c.seq)
            )
            .where(files.c.project_id.in_(projects), files.c.updated_at >= request.since, ~IS_GENERATED)
            .order_by(files.c.updated_at.desc(), files.c.seq.desc())
            .offset((request.page - 1) * request.page_size)
            .limit(request.page_size + 1)
        )
        rows = connection.execute(reach_of(request.scope).narrow(newest)).all()
    response = pb.RecentResponse(has_more=len(rows) > request.page_size)
    for action, author, agent, key, *columns in rows[: request.page_size]:
        file = File(*columns)
        note = file.keys(projects[file.project_id])
        response.results.add(
            note=note, action=action, author=author, agent=agent, key=key, created_at=iso(file.created_at)
        )
    return response
