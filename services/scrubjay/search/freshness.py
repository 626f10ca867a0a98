"""Read your writes: what a query waits for, and what it must look up outside the indexes."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, false, select, true

from scrubjay.catalog.backlog import MAX_ATTEMPTS, Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import backlog, files, properties
from scrubjay.catalog.values import SECOND, now

_PATIENCE = 2.0
# More than this is an import, and is left to the indexes.
_MOST_FILES = 100
_MOST_PASSAGES = 2000

_WAITING = backlog.c.project_id.in_(bindparam("project_ids", expanding=True)) & (
    backlog.c.attempts < MAX_ATTEMPTS
)
_SINGLE = (
    select(
        backlog.c.stage,
        backlog.c.file_id,
        backlog.c.queued_at,
        files.c.version,
        properties.c.version.label("parsed"),
        properties.c.passages,
    )
    .join(files, files.c.id == backlog.c.file_id)
    .outerjoin(properties, properties.c.file_id == backlog.c.file_id)
    .where(_WAITING, backlog.c.bulk == false())
    .order_by(backlog.c.queued_at.desc())
    .limit(len(Stage) * _MOST_FILES)
)
_IN_BULK = select(
    *(
        select(backlog.c.file_id)
        .where(_WAITING, backlog.c.bulk == true(), backlog.c.stage == stage.value)
        .exists()
        for stage in Stage
    )
)


@dataclass(frozen=True)
class Lag:
    # Recently written files that an index may not have yet. They are few, and read from the catalog.
    unindexed: list[str]
    # The stages whose delay a query cannot make up for.
    behind: set[Stage]


def wait_for_parse(catalog: Catalog, projects: Sequence[Project], settled: bool = False) -> Lag:
    """Wait only for the revisions that were there when the query came, so a busy note holds up nobody.

    With `settled`, the later stages are waited for too, until each write is a second old.
    """
    project_ids, single = [project.id for project in projects], projects[0].reach.narrow(_SINGLE)
    deadline, pause, asked_at = time.monotonic() + _PATIENCE, 0.001, now()
    wanted: dict[str, int] | None = None
    while True:
        with catalog.reading() as connection:
            rows = connection.execute(single, {"project_ids": project_ids}).all()
            if wanted is None:
                wanted = {row.file_id: row.version for row in rows}
            late = any(
                (row.parsed or 0) < wanted.get(row.file_id, 0) for row in rows if row.stage == Stage.PARSE
            )
            settling = settled and any(now() - SECOND < row.queued_at <= asked_at for row in rows)
            if not (late or settling) or time.monotonic() > deadline:
                behind = _in_bulk(connection, project_ids) | ({Stage.PARSE} if late else set())
                break
        time.sleep(pause)
        pause = min(2 * pause, 0.05)

    unindexed: dict[str, int] = {}
    for row in rows:
        if row.stage in (Stage.EXTRACT, Stage.EMBED):
            behind.add(Stage(row.stage))
        if row.file_id in unindexed:
            continue
        if len(unindexed) < _MOST_FILES and sum(unindexed.values()) + (row.passages or 0) <= _MOST_PASSAGES:
            unindexed[row.file_id] = row.passages or 0
        else:
            behind |= {Stage.LEXICAL, Stage.VECTORS}
    return Lag(list(unindexed), behind)


def _in_bulk(connection: Connection, project_ids: Sequence[str]) -> set[Stage]:
    waiting = connection.execute(_IN_BULK, {"project_ids": project_ids}).one()
    return {stage for stage, is_waiting in zip(Stage, waiting, strict=True) if is_waiting}
