"""The revisions since a cursor, as the caller's scope shows them."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Row, bindparam, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import NOW
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.scope import find_project
from scrubjay.catalog.tables import projects, revisions
from scrubjay.catalog.values import iso
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb

_PAGE = 2000
_AFTER = (
    select(revisions)
    .where(revisions.c.project_id == bindparam("project"), revisions.c.seq > bindparam("seq"))
    .order_by(revisions.c.seq)
    .limit(_PAGE + 1)
)
_before = revisions.alias()
_WITH_BEFORE = _AFTER.add_columns(
    *(_before.c[name].label(f"old_{name}") for name in ("path", "path_key", "checksum", "size"))
).outerjoin(
    _before,
    (_before.c.file_id == revisions.c.file_id)
    & (_before.c.version == revisions.c.version - 1)
    # A file that comes back somewhere else does not leave its old place again.
    & (_before.c.action != "deleted"),
)


def changes_since(store: Store, request: pb.ChangesRequest) -> pb.ChangesResponse:
    epoch, _, number = request.cursor.partition(":")
    if request.cursor not in ("", NOW) and not (number.isascii() and number.isdigit() and len(number) < 19):
        raise Refusal(Code.INVALID_ARGUMENT, "That cursor is not one of ours. Leave it out to start again.")
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        if request.cursor == NOW:
            last = connection.scalar(select(projects.c.seq).where(projects.c.id == project.id))
            return pb.ChangesResponse(cursor=f"{project.epoch}:{last}", project_id=project.id)
        seq, reach, after = int(number) if epoch == project.epoch else 0, project.reach, _AFTER
        if reach.folders:
            after = _WITH_BEFORE.where(reach.clause(revisions.c.path_key) | reach.clause(_before.c.path_key))
        rows = connection.execute(after, {"project": project.id, "seq": seq}).all()
    page = rows[:_PAGE]
    return pb.ChangesResponse(
        revisions=[_as_seen(row, reach) for row in page],
        cursor=f"{project.epoch}:{page[-1].seq if page else seq}",
        has_more=len(rows) > _PAGE,
        restarted=bool(request.cursor) and epoch != project.epoch,
        project_id=project.id,
    )


def _as_seen(row: Row[*tuple[Any, ...]], reach: Reach) -> pb.Revision:
    """A move out of reach is a deletion, and a move into it a creation."""
    revision = pb.Revision(
        id=row.file_id,
        version=row.version,
        author=row.author,
        key=row.key,
        agent=row.agent,
        seq=row.seq,
        at=iso(row.at),
    )
    if not reach.has(row.path_key):
        seen = pb.Revision(
            action="deleted", file_path=row.old_path, checksum=row.old_checksum, size=row.old_size
        )
    else:
        has_arrived = reach.folders and row.action == "moved" and not reach.has(row.old_path_key)
        action = "created" if has_arrived else row.action
        seen = pb.Revision(action=action, file_path=row.path, checksum=row.checksum, size=row.size)
    revision.MergeFrom(seen)
    return revision
