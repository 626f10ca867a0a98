"""Records each change of access in the transaction that makes it, and lists them beside the revisions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Select, Table, desc, insert, literal, or_, select, union_all

from scrubjay.api import audit
from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.scope import find_project, lock_workspace, origin_of
from scrubjay.catalog.tables import access_changes, keys, members, projects, revisions
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.gateway.access import Caller, ranks_at_least
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import require_page, since_of
from scrubjay.rpc.v1.common_pb2 import Scope

_ORIGIN = ("at", "author", "agent", "key", "key_id")


@contextmanager
def changing_access(backend: Backend, caller: Caller) -> Iterator[Connection]:
    try:
        with backend.catalog.writing() as connection:
            lock_workspace(connection, caller.member.workspace_id)
            _require_standing(connection, caller)
            yield connection
    finally:
        backend.gate.forget()


def _require_standing(connection: Connection, caller: Caller) -> None:
    """The gate's memory is seconds old, which is long enough for a removed admin to add themselves back."""
    role = connection.scalar(select(members.c.role).where(members.c.id == caller.member.id))
    revoked_at = connection.scalar(select(keys.c.revoked_at).where(keys.c.id == caller.credential.id))
    if revoked_at or not (role and ranks_at_least(role, caller.member.role)):
        raise Refusal(Code.FORBIDDEN, "Your own key or role has just changed, so nothing was done.")


def record(
    connection: Connection, scope: Scope, action: str, subject: str, detail: str = "", event_id: str = ""
) -> None:
    change = {"id": event_id or new_id(), "workspace_id": scope.workspace_id, "at": now()}
    what = {"action": action, "subject": subject, "detail": detail}
    connection.execute(insert(access_changes), {**change, **what, **origin_of(scope)})


def events(backend: Backend, caller: Caller, arguments: audit.Audit) -> audit.Events:
    caller.require_role("admin")
    require_page(arguments, backend.settings)
    workspace_id, skipped = caller.member.workspace_id, (arguments.page - 1) * arguments.page_size
    with backend.catalog.reading() as connection:
        of_access = _events_in(access_changes, "access", arguments).where(
            access_changes.c.workspace_id == workspace_id
        )
        of_access = of_access.add_columns(
            access_changes.c.subject, access_changes.c.detail, literal(0).label("seq")
        )
        of_notes = _events_in(revisions, "notes", arguments).join(projects)
        of_notes = of_notes.add_columns(
            revisions.c.path.label("subject"), projects.c.name.label("detail"), revisions.c.seq.label("seq")
        ).where(projects.c.workspace_id == workspace_id)
        if arguments.project:
            project = find_project(connection, caller.scope, arguments.project)
            of_notes = of_notes.where(projects.c.id == project.id)
            of_access = of_access.where(access_changes.c.subject == project.own_name)
        kinds = {"access": [of_access], "notes": [of_notes], "all": [of_access, of_notes]}[arguments.kind]
        newest = select(union_all(*kinds).subquery()).order_by(desc("at"), desc("seq"), "subject")
        rows = connection.execute(newest.offset(skipped).limit(arguments.page_size + 1)).mappings().all()
    results = [audit.Event(**{**row, "at": iso(row["at"])}) for row in rows[: arguments.page_size]]
    return audit.Events(results=results, has_more=len(rows) > len(results), page=arguments.page)


def _events_in(table: Table, kind: str, arguments: audit.Audit) -> Select[*tuple[Any, ...]]:
    chosen = select(literal(kind).label("kind"), table.c.action, *(table.c[name] for name in _ORIGIN))
    if arguments.member:
        chosen = chosen.where(table.c.author == arguments.member.lower())
    if arguments.key:
        chosen = chosen.where(or_(table.c.key == arguments.key, table.c.key_id == arguments.key))
    return chosen.where(table.c.at >= since_of(arguments.since))
