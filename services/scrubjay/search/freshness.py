"""Read your writes: what a query waits for, and what it must look up outside the indexes."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, false, select, true

from scrubjay.catalog.backlog import MAX_ATTEMPTS, Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import backlog, files, properties
from scrubjay.catalog.values import SECOND, now
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.search.selection import Area

_PATIENCE, _FIRST_PAUSE = 2.0, 0.001
# More than this is an import, and is left to the indexes.
_MOST_FILES = 100
_MOST_PASSAGES = 2000

_WAITING = is_among(backlog.c.project_id, "project_ids") & (backlog.c.attempts < MAX_ATTEMPTS)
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
_ANY = select(backlog.c.file_id).where(_WAITING)
# Whether any single write is waiting, and then for each stage whether an import is.
_PENDING = select(
    _ANY.where(backlog.c.bulk == false()).exists(),
    *(_ANY.where(backlog.c.bulk == true(), backlog.c.stage == stage.value).exists() for stage in Stage),
)


class View(NamedTuple):
    """One snapshot of the catalog, and how far the indexes lag behind it."""

    connection: Connection
    area: Area
    # Recently written files that an index may not have yet. They are few, and read from the catalog.
    unindexed: list[str]
    # The stages whose delay a query cannot make up for.
    behind: set[Stage]


@contextmanager
def after_parse(
    catalog: Catalog, choose: Callable[[Connection], Area], hurry: Callable[[], None] | None = None
) -> Iterator[View]:
    """Waits only for the revisions that were there when the query came, so a busy note holds up nobody.

    With a way to `hurry` the later stages, they are waited for too, until each write is a second old.
    """
    deadline, pause, asked_at = time.monotonic() + _PATIENCE, _FIRST_PAUSE, now()
    area: Area | None = None
    wanted: dict[str, int] | None = None
    while True:
        with catalog.reading() as connection:
            area = area or choose(connection)
            asked = {"project_ids": area.project_ids}
            has_single, *in_bulk = connection.execute(_PENDING, asked).one()
            rows = connection.execute(area.reach.narrow(_SINGLE), asked).all() if has_single else []
            if wanted is None:
                wanted = {row.file_id: row.version for row in rows}
            late = any(
                (row.parsed or 0) < wanted.get(row.file_id, 0) for row in rows if row.stage == Stage.PARSE
            )
            settling = hurry and any(now() - SECOND < row.queued_at <= asked_at for row in rows)
            if not (late or settling) or time.monotonic() > deadline:
                unindexed, behind = _made_up_for(rows)
                behind.update(compress(Stage, in_bulk), [Stage.PARSE] if late else [])
                yield View(connection, area, unindexed, behind)
                return
        if hurry and settling and pause == _FIRST_PAUSE:
            hurry()
        time.sleep(pause)
        pause = min(2 * pause, 0.05)


@contextmanager
def parsed_project(
    catalog: Catalog, scope: Scope, name: str, identifier: str = ""
) -> Iterator[tuple[Connection, Project, set[Stage]]]:
    """For a call about one project: the snapshot, the project, and the stages that lag."""
    with after_parse(catalog, lambda each: Area([find_project(each, scope, name, identifier)])) as view:
        yield view.connection, view.area.projects[0], view.behind


def _made_up_for(rows: Sequence[Row[*tuple[Any, ...]]]) -> tuple[list[str], set[Stage]]:
    """The files that can be read from the catalog instead, and the stages that still lag."""
    unindexed, behind = dict[str, int](), set[Stage]()
    for row in rows:
        if row.stage in (Stage.EXTRACT, Stage.EMBED):
            behind.add(Stage(row.stage))
        if row.file_id in unindexed:
            continue
        if len(unindexed) < _MOST_FILES and sum(unindexed.values()) + (row.passages or 0) <= _MOST_PASSAGES:
            unindexed[row.file_id] = row.passages or 0
        else:
            behind |= {Stage.LEXICAL, Stage.VECTORS}
    return list(unindexed), behind
