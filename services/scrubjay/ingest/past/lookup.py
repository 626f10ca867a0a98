"""Finds a file whether or not it has been deleted. One that left a key's folders is, to that key, deleted."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, exists, select

from scrubjay.api.errors import Refusal
from scrubjay.api.writing import some
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, revisions
from scrubjay.ingest.content import describe_stored
from scrubjay.ingest.past.revisions import REVISION_COLUMNS, Revision
from scrubjay.ingest.store import Store
from scrubjay.notes.facts import split_fact_id
from scrubjay.notes.head import Head, read_head
from scrubjay.notes.names import Rank, name_key, names_of
from scrubjay.notes.paths import default_permalink, fold
from scrubjay.runtime.blobs import MissingBlob

# A deleted note's title and permalink are only in its bytes, so just the latest are known by them.
_MOST_READ = 200


class Found(NamedTuple):
    # When deleted: as its last revision had it.
    file: File
    is_deleted: bool


def find(
    store: Store, connection: Connection, project: Project, identifier: str, to_change: bool = False
) -> Found:
    """A deleted file's exact path goes before a present file that is merely called alike."""
    if to_change:
        identifiers.require_whole_note(identifier, "change")
    identifier = split_fact_id(identifier)[0]
    if file := identifiers.find(connection, project, identifier, to_change=True):
        return Found(file, is_deleted=False)
    gone = last_revisions(connection, _gone(project))
    if last := _named(store, connection, project, identifier, gone):
        return Found(_as_file(store, project, last), is_deleted=True)
    if not to_change:
        file = identifiers.find(connection, project, identifier)
        if file := file or _moved_from(connection, project, identifier):
            return Found(file, is_deleted=False)
    refusal = identifiers.not_found(connection, project, identifier)
    lately = f" Deleted lately: {some([each.path for each in gone], most=10)}." if gone else ""
    raise Refusal(refusal.code, refusal.message + lately)


def predecessors(connection: Connection, project: Project, file: File) -> list[Revision]:
    """Other files that had this one's path when they were deleted."""
    there = _gone(project).where(revisions.c.path_key == file.path_key, revisions.c.action == "deleted")
    return [each for each in last_revisions(connection, there) if each.file_id != file.id]


def last_revisions(connection: Connection, statement: Select[*tuple[Any, ...]]) -> list[Revision]:
    last: dict[str, Revision] = {}
    for row in connection.execute(statement.order_by(revisions.c.seq.desc())):
        last.setdefault(row.file_id, Revision(*row))
    return list(last.values())


def _moved_from(connection: Connection, project: Project, identifier: str) -> File | None:
    """The present file that last had this path."""
    path_key = fold(identifiers.normalised(identifier).lstrip("/"))
    had_it = (
        select(*FILE_COLUMNS)
        .join(revisions, revisions.c.file_id == files.c.id)
        .where(revisions.c.project_id == project.id, revisions.c.path_key == path_key)
        .where(project.reach.clause(revisions.c.path_key), project.reach.clause(files.c.path_key))
    )
    row = connection.execute(had_it.order_by(revisions.c.seq.desc()).limit(1)).first()
    return File(*row) if row else None


def _gone(project: Project) -> Select[*tuple[Any, ...]]:
    is_present = exists().where(files.c.id == revisions.c.file_id, project.reach.clause(files.c.path_key))
    return select(*REVISION_COLUMNS).where(
        revisions.c.project_id == project.id,
        revisions.c.checksum != "",
        project.reach.clause(revisions.c.path_key),
        ~is_present,
    )


def _named(
    store: Store, connection: Connection, project: Project, identifier: str, gone: list[Revision]
) -> Revision | None:
    if with_id := next((each for each in gone if each.file_id == identifier), None):
        return with_id
    spellings = (
        identifiers.normalised(identifier),
        identifiers.without_project(connection, project, identifier),
    )
    keys = {name_key(spelling) for spelling in (identifier, *spellings)}

    def best(candidates: Iterable[tuple[Revision, Head]]) -> Revision | None:
        by_rank: dict[Rank, dict[str, Revision]] = {}
        for last, head in candidates:
            for key, rank in names_of(project.slug, last.path, head):
                if key in keys and rank != Rank.SLUG:
                    # Of several that were deleted from one path, the latest.
                    by_rank.setdefault(rank, {}).setdefault(last.path, last)
        return identifiers.only(identifier, by_rank[min(by_rank)]) if by_rank else None

    return best((each, read_head(each.path, "")) for each in gone) or best(
        (each, _head(store, project, each)) for each in gone[:_MOST_READ]
    )


def _head(store: Store, project: Project, last: Revision) -> Head:
    def read(checksum: str) -> bytes:
        return store.blobs.get(project.id, checksum)

    # It may have been pruned, or be past a limit that was lowered since.
    with suppress(MissingBlob, Refusal):
        return describe_stored(last.path, last.checksum, last.size, read, store.settings).head
    return read_head(last.path, "")


def _as_file(store: Store, project: Project, last: Revision) -> File:
    head = _head(store, project, last)
    return File(
        id=last.file_id,
        project_id=project.id,
        path=last.path,
        path_key=last.path_key,
        title=head.title,
        permalink=head.permalink or default_permalink(project.slug, last.path),
        locked=False,
        checksum=last.checksum,
        size=last.size,
        version=last.version,
        created_at=last.at,
        updated_at=last.at,
    )
