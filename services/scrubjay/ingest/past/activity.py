"""A project's commits, newest first. A commit's revisions lie side by side in the journal."""

from __future__ import annotations

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select

from scrubjay.catalog.reach import Reach
from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import files, revisions
from scrubjay.catalog.values import iso
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import history_pb2 as pb

_END = 2**63 - 1
_NEWEST_FIRST = revisions.c.seq.desc()
_earlier = revisions.alias()
_CHANGED = (
    select(revisions, _earlier.c.path.label("old_path"), _earlier.c.path_key.label("old_path_key"))
    .add_columns(files.c.path_key.label("present_path_key"))
    .outerjoin(
        _earlier,
        (_earlier.c.file_id == revisions.c.file_id) & (_earlier.c.version == revisions.c.version - 1),
    )
    .outerjoin(files, files.c.id == revisions.c.file_id)
    .order_by(_NEWEST_FIRST)
)


def list_commits(store: Store, request: pb.ActivityRequest) -> pb.ActivityResponse:
    response = pb.ActivityResponse()
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        if request.list_actors:
            actors = select(revisions.c.author, revisions.c.agent).where(_seen(project)).distinct()
            pairs = connection.execute(actors).all()
            response.authors.extend(sorted({author for author, _ in pairs if author}))
            response.agents.extend(sorted({agent for _, agent in pairs if agent}))
        named = [revisions.c[name] == who for name in ("author", "agent") if (who := getattr(request, name))]
        latest = select(revisions).where(_seen(project), *named).order_by(_NEWEST_FIRST).limit(1)
        before = request.before or _END
        while last := connection.execute(latest.where(revisions.c.seq < before)).first():
            if len(response.results) == request.commits:
                response.older_before = before
                break
            before = _first_seq(connection, last)
            response.results.append(_commit(connection, project, before, last, request.files))
    return response


def _seen(project: Project) -> ColumnElement[bool]:
    return (revisions.c.project_id == project.id) & project.reach.clause(revisions.c.path_key)


def _first_seq(connection: Connection, last: Row[*tuple[Any, ...]]) -> int:
    is_another = (revisions.c.request_id != last.request_id) | (revisions.c.at != last.at)
    previous = select(revisions.c.seq).where(
        revisions.c.project_id == last.project_id, revisions.c.seq < last.seq, is_another
    )
    return (connection.scalar(previous.order_by(_NEWEST_FIRST).limit(1)) or 0) + 1


def _commit(
    connection: Connection, project: Project, first_seq: int, last: Row[*tuple[Any, ...]], most_files: int
) -> pb.PastCommit:
    inside = _seen(project) & revisions.c.seq.between(first_seq, last.seq)
    rows = connection.execute(_CHANGED.where(inside).limit(most_files)).all()
    counted = select(func.count()).where(inside)
    count = len(rows) if len(rows) < most_files else connection.execute(counted).scalar_one()
    return pb.PastCommit(
        **{name: getattr(last, name) for name in ("seq", "author", "key", "agent")},
        commit=last.request_id,
        at=iso(last.at),
        count=count,
        files=[_as_seen(row, project.reach) for row in rows],
        more_before=rows[-1].seq if count != len(rows) else None,
    )


def _as_seen(row: Row[*tuple[Any, ...]], reach: Reach) -> pb.ChangedFile:
    """A move into reach is a creation, and a file that has left it is gone."""
    has_arrived = row.action == "moved" and not reach.has(row.old_path_key or "")
    return pb.ChangedFile(
        id=row.file_id,
        version=row.version,
        action="created" if has_arrived else row.action,
        file_path=row.path,
        moved_from=row.old_path if row.action == "moved" and not has_arrived else "",
        is_gone=row.present_path_key is None or not reach.has(row.present_path_key),
    )
