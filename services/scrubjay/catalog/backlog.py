"""The record of which stage has yet to take which file.

A row is written in the same transaction as the change that calls for it, and removed by
compare-and-set when the stage has caught up. So what lags is always one small query away,
whatever became of the events.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, literal, select, update
from sqlalchemy.dialects import postgresql, sqlite

from scrubjay.catalog.database import upsert
from scrubjay.catalog.distinct import each_value
from scrubjay.catalog.tables import backlog, files, projects, removed_projects
from scrubjay.catalog.values import SECOND, new_id, now

MAX_ATTEMPTS = 4


class Stage(StrEnum):
    """In the order that their rows are locked: each queues files only for those after it, as it finishes."""

    EXTRACT = "extract"
    PARSE = "parse"
    EMBED = "embed"
    LEXICAL = "lexical"
    VECTORS = "vectors"


FOLLOWED_BY: Mapping[Stage, Sequence[Stage]] = {
    Stage.PARSE: (Stage.EMBED, Stage.LEXICAL),
    Stage.EXTRACT: (Stage.PARSE,),
    Stage.EMBED: (Stage.VECTORS,),
}


@dataclass(frozen=True)
class Lease:
    id: str
    stage: Stage
    workspace_id: str
    bulk: bool
    # Each file's project, by file id.
    files: dict[str, str]
    # When each was written. Every stage's row takes this over as its `queued_at`, so a delay adds up.
    written_at: dict[str, int]


def is_parked() -> ColumnElement[bool]:
    return (backlog.c.attempts >= MAX_ATTEMPTS) & (backlog.c.due_at < now())


def enqueue(
    connection: Connection,
    stage: Stage,
    file_projects: Mapping[str, str],
    bulk: bool,
    written_at: Mapping[str, int] | None = None,
) -> None:
    fresh = _new_row(stage, bulk)
    # Always locking in id order keeps two transactions from waiting for each other.
    rows = [
        {**fresh, "file_id": file, "project_id": project}
        | ({"queued_at": written_at[file]} if written_at else {})
        for file, project in sorted(file_projects.items())
    ]
    if rows:
        connection.execute(_ENQUEUE[connection.dialect.name], rows)


def enqueue_projects(connection: Connection, stage: Stage, project_ids: Iterable[str]) -> None:
    fresh = _new_row(stage, bulk=True)
    for project_id in project_ids:
        every_file = select(files.c.id, files.c.project_id, *map(literal, fresh.values()))
        every_file = every_file.where(files.c.project_id == project_id).order_by(files.c.id)
        insert = upsert(connection, backlog).from_select(["file_id", "project_id", *fresh], every_file)
        connection.execute(_or_requeue(insert))


def _new_row(stage: Stage, bulk: bool) -> dict[str, object]:
    return {
        "stage": stage.value,
        "bulk": bulk,
        "queued_at": now(),
        "requeued": False,
        "due_at": 0,
        "attempts": 0,
    }


def _or_requeue(insert: postgresql.Insert | sqlite.Insert) -> postgresql.Insert | sqlite.Insert:
    changes = {"requeued": True, "attempts": 0, "error": None, "bulk": backlog.c.bulk & insert.excluded.bulk}
    return insert.on_conflict_do_update(index_elements=["stage", "file_id"], set_=changes)


_ENQUEUE = {
    "sqlite": _or_requeue(sqlite.insert(backlog)),
    "postgresql": _or_requeue(postgresql.insert(backlog)),
}
_CHOSEN = (backlog.c.stage == bindparam("for_stage")) & backlog.c.file_id.in_(
    bindparam("file_ids", expanding=True)
)
# Never a subquery of the update. Just after an import its statistics are stale, and PostgreSQL may then
# run a locking subquery again for every row of the backlog.
_LOCK_FREE = (
    select(backlog.c.file_id)
    .where(
        _CHOSEN,
        # A write that moved a file to the single lane takes it out of an import's batch.
        backlog.c.bulk == bindparam("in_bulk"),
        backlog.c.due_at < bindparam("now"),
        backlog.c.attempts < bindparam("below_attempts"),
    )
    .with_for_update(skip_locked=True)
)
_CLAIM = (
    update(backlog)
    .where(_CHOSEN)
    # Counting the attempt now catches a file that takes the whole process down.
    .values(lease=bindparam("id"), due_at=bindparam("until"), requeued=False, attempts=backlog.c.attempts + 1)
    .returning(backlog.c.file_id, backlog.c.project_id, backlog.c.queued_at)
)


def claim(
    connection: Connection,
    stage: Stage,
    workspace_id: str,
    bulk: bool,
    file_ids: Sequence[str],
    seconds: float,
) -> Lease:
    """Lease those of the files that wait in this lane. One that has failed before is only leased alone."""
    lease_id, moment = new_id(), now()
    waiting = {
        "for_stage": stage.value,
        "file_ids": file_ids,
        "in_bulk": bulk,
        "now": moment,
        "below_attempts": MAX_ATTEMPTS if len(file_ids) == 1 else 1,
    }
    free = connection.scalars(_LOCK_FREE, waiting).all()
    held = {"id": lease_id, "until": moment + int(seconds * SECOND)}
    rows = (
        connection.execute(_CLAIM, {"for_stage": stage.value, "file_ids": free, **held}).all() if free else []
    )
    owners = {row.file_id: row.project_id for row in rows}
    return Lease(lease_id, stage, workspace_id, bulk, owners, {row.file_id: row.queued_at for row in rows})


def renew(connection: Connection, lease: Lease, seconds: float) -> None:
    free = select(backlog.c.file_id).where(backlog.c.lease == lease.id).with_for_update(skip_locked=True)
    file_ids = connection.scalars(free).all()
    held = update(backlog).where(backlog.c.lease == lease.id, backlog.c.file_id.in_(file_ids))
    connection.execute(held.values(due_at=now() + int(seconds * SECOND)))


_HELD = (
    select(backlog.c.file_id, backlog.c.requeued)
    .where(backlog.c.lease == bindparam("id"))
    .order_by(backlog.c.file_id)
    .with_for_update()
)
_DONE = delete(backlog).where(backlog.c.lease == bindparam("id"), ~backlog.c.requeued)
_AGAIN = update(backlog).where(backlog.c.lease == bindparam("id")).values(lease=None, due_at=0)


def finish(connection: Connection, lease: Lease) -> tuple[list[str], list[str]]:
    """End a lease. Returns the files it still held, and those of them that changed meanwhile."""
    held = connection.execute(_HELD, {"id": lease.id}).all()
    changed = [row.file_id for row in held if row.requeued]
    connection.execute(_DONE, {"id": lease.id})
    if changed:
        # The older write is done with. Otherwise a busy note would seem to have waited all along.
        connection.execute(_AGAIN, {"id": lease.id, "queued_at": now()})
    return [row.file_id for row in held], changed


def redo(connection: Connection, lease: Lease, file_ids: Iterable[str]) -> None:
    """Queue files again. If their project has gone meanwhile, have the indexes forget it once more."""
    owners = {*lease.files.values()}
    remaining = set(connection.scalars(select(projects.c.id).where(projects.c.id.in_(owners))))
    if gone := [{"id": each, "workspace_id": lease.workspace_id} for each in owners - remaining]:
        forget = upsert(connection, removed_projects).values(store="indexes")
        connection.execute(forget.on_conflict_do_nothing(), gone)
    again = {file: lease.files[file] for file in file_ids if lease.files[file] in remaining}
    enqueue(connection, lease.stage, again, lease.bulk)


def release(connection: Connection, lease: Lease, error: str, at_fault: bool) -> bool:
    """Give the files back, and say whether any was still held. An outage brings none nearer to parking."""
    held = connection.execute(_HELD, {"id": lease.id}).all()
    if at_fault:
        # A file that has changed since is not the one that failed.
        connection.execute(_AGAIN.where(backlog.c.requeued), {"id": lease.id})
    attempts = backlog.c.attempts if at_fault else 0
    connection.execute(_AGAIN.values(error=error, attempts=attempts), {"id": lease.id})
    if not at_fault and (lost := lease.files.keys() - {row.file_id for row in held}):
        # Before the outage, the work may have written over the index entries of whoever took the files next.
        redo(connection, lease, lost)
    return bool(held)


_LAGGING = select(projects.c.id, projects.c.workspace_id).where(
    projects.c.id.in_(each_value(backlog.c.project_id))
)


def overdue(connection: Connection, stage: Stage, bulk: bool, before: int) -> list[tuple[str, str, int]]:
    """The workspace, id and attempts of the longest-waiting files of each project that nobody holds."""
    mine = (backlog.c.stage == stage.value) & (backlog.c.bulk == bulk)
    in_lane = select(backlog.c.file_id).where(mine, backlog.c.project_id == projects.c.id).exists()
    owners = connection.execute(_LAGGING.where(in_lane))
    waiting: Select[str, int] = (
        select(backlog.c.file_id, backlog.c.attempts)
        .where(
            mine, backlog.c.queued_at < before, backlog.c.due_at < now(), backlog.c.attempts < MAX_ATTEMPTS
        )
        .order_by(backlog.c.queued_at)
        .limit(1000)
    )
    return [
        (workspace_id, file_id, attempts)
        for project_id, workspace_id in owners.all()
        for file_id, attempts in connection.execute(waiting.where(backlog.c.project_id == project_id))
    ]
