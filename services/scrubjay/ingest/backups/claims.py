"""A restore stores its blobs before their project exists. Its claim on the id is how they are found again."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, delete, select

from scrubjay.api.errors import Refusal
from scrubjay.catalog.database import upsert
from scrubjay.catalog.tables import projects, restores
from scrubjay.catalog.values import SECOND, new_id, now
from scrubjay.ingest.store import Store
from scrubjay.runtime.errors import Unavailable

_ABANDONED_AFTER = 24 * 3600 * SECOND


@contextmanager
def claiming(store: Store, project_id: str) -> Iterator[str]:
    """Yields the attempt's id. It takes over from an earlier attempt, which can then no longer commit."""
    attempt = new_id()
    claim = {"attempt": attempt, "started_at": now()}
    with store.catalog.writing() as connection:
        new = upsert(connection, restores).values(project_id=project_id, **claim)
        connection.execute(new.on_conflict_do_update(index_elements=["project_id"], set_=claim))
    try:
        yield attempt
    except Exception:
        with suppress(Unavailable):
            _release(store, project_id, attempt)
        raise


@contextmanager
def storing(store: Store, project_id: str) -> Iterator[None]:
    """Around blobs that a write stores without the project's lock, which its removal may have missed."""
    try:
        yield
    except Refusal:
        with store.catalog.reading() as connection:
            is_there = _exists(connection, project_id)
        if not is_there:
            attempt = new_id()
            claim = {"project_id": project_id, "attempt": attempt, "started_at": now()}
            # A restore that has claimed the id keeps it, and its blobs.
            with store.catalog.writing(durable=False) as connection:
                connection.execute(upsert(connection, restores).values(claim).on_conflict_do_nothing())
            _release(store, project_id, attempt)
        raise


def end(connection: Connection, attempt: str) -> bool:
    """False if the claim has been lost."""
    return bool(connection.execute(delete(restores).where(restores.c.attempt == attempt)).rowcount)


def release_abandoned(store: Store) -> None:
    old = select(restores.c.project_id, restores.c.attempt)
    with store.catalog.reading() as connection:
        abandoned = connection.execute(old.where(restores.c.started_at < now() - _ABANDONED_AFTER)).all()
    for project_id, attempt in abandoned:
        _release(store, project_id, attempt)


def _release(store: Store, project_id: str, attempt: str) -> None:
    """The row stays locked until the blobs have gone, so the next attempt loses none of its own."""
    with store.catalog.writing() as connection:
        if end(connection, attempt) and not _exists(connection, project_id):
            store.blobs.remove_project(project_id)


def _exists(connection: Connection, project_id: str) -> bool:
    return bool(connection.scalar(select(projects.c.id).filter_by(id=project_id)))
