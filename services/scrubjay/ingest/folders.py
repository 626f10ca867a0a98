"""A project's folders. One exists while a file is beneath it, and ignores case as files do."""

from __future__ import annotations

from sqlalchemy import Connection, bindparam, delete, exists, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.database import upsert
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, folders
from scrubjay.notes.paths import fold, parent_of

_FOLDERS = select(folders.c.path_key, folders.c.path).where(
    folders.c.project_id == bindparam("project"), folders.c.path_key.in_(bindparam("keys", expanding=True))
)
_FILES = select(files.c.id, files.c.path).where(
    files.c.project_id == bindparam("project"), files.c.path_key.in_(bindparam("keys", expanding=True))
)
_child = folders.alias()
_DELETE_IF_EMPTY = delete(folders).where(
    folders.c.project_id == bindparam("project"),
    folders.c.path_key == bindparam("key"),
    ~exists().where(files.c.project_id == bindparam("project"), files.c.folder_key == bindparam("key")),
    ~exists().where(_child.c.project_id == bindparam("project"), _child.c.parent_key == bindparam("key")),
)


def folder_at(connection: Connection, project: Project, path: str) -> str | None:
    """The folder's own spelling, if there is one at `path`."""
    return _spellings(connection, project, [path]).get(fold(path))


def respell(connection: Connection, project: Project, path: str) -> str:
    """`path`, with those of its folders that exist spelled as they already are."""
    ancestors = _lineage(path)[:-1]
    spellings = _spellings(connection, project, ancestors)
    for ancestor in reversed(ancestors):
        if spelling := spellings.get(fold(ancestor)):
            return spelling + path[len(ancestor) :]
    return path


def make_room(connection: Connection, project: Project, path: str, moving: File | None = None) -> None:
    """Add the folders above a new file. Refuses a path that no disk could hold beside the others."""
    lineage = _lineage(path)
    for other in connection.execute(_FILES, {"project": project.id, "keys": [*map(fold, lineage)]}).all():
        if moving is None or other.id != moving.id:
            message = f"{other.path} already exists, so nothing can go at {path}. Choose another path."
            raise Refusal(Code.ALREADY_EXISTS, message, file_path=other.path)
    spellings = _spellings(connection, project, lineage)
    if fold(path) in spellings:
        raise Refusal(Code.ALREADY_EXISTS, f"{path} is a folder. Choose another path.")
    rows = [
        {
            "project_id": project.id,
            "path_key": fold(folder),
            "path": folder,
            "parent_key": fold(parent_of(folder)),
        }
        for folder in lineage[:-1]
        # Only a move respells a folder.
        if fold(folder) not in spellings
        or (moving and spellings[fold(folder)] != folder and project.reach.has(f"{fold(folder)}/"))
    ]
    if rows:
        add = upsert(connection, folders)
        respelled = {"path": add.excluded.path}
        connection.execute(
            add.on_conflict_do_update(index_elements=["project_id", "path_key"], set_=respelled), rows
        )


def prune(connection: Connection, project: Project, path_key: str) -> None:
    """Remove the folders that a file has just left empty."""
    for key in reversed(_lineage(path_key)[:-1]):
        if not connection.execute(_DELETE_IF_EMPTY, {"project": project.id, "key": key}).rowcount:
            return


def _lineage(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def _spellings(connection: Connection, project: Project, paths: list[str]) -> dict[str, str]:
    keys = [key for key in map(fold, paths) if project.reach.shows_folder(key)]
    return dict(connection.execute(_FOLDERS, {"project": project.id, "keys": keys}).all()) if keys else {}
