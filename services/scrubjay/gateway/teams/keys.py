"""API keys. Each is a member's, and can only narrow what that member may do."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, insert, or_, select, update

from scrubjay.api import keys as api
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Done
from scrubjay.catalog.scope import find_project, visible_projects
from scrubjay.catalog.tables import grants, keys, members, shares
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.gateway.access import Caller, ranks_at_least
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.credentials import KEY_PREFIX, digest_of, new_secret
from scrubjay.gateway.messages import expiry_of
from scrubjay.gateway.teams.audit import changing_access, record
from scrubjay.gateway.teams.members import MemberRow, member_name, named, require_not_above
from scrubjay.notes.paths import clean_path, fold
from scrubjay.runtime.errors import refusing_bad_notes

KeyRow = Row[*tuple[Any, ...]]

_OWNED = (
    select(keys, members.c.name.label("member"), members.c.role).join(members).order_by(keys.c.created_at)
)


def create(backend: Backend, caller: Caller, arguments: api.CreateKey) -> api.NewKey:
    _require_coherent(backend, caller, arguments)
    key_id, secret, expires_at = new_id(), KEY_PREFIX + new_secret(), expiry_of(arguments.expires)
    if member_name(arguments.member or caller.member.name) != caller.member.name:
        caller.require_role("admin")
    with changing_access(backend, caller) as connection:
        owner = named(connection, caller, arguments.member or caller.member.name)
        require_not_above(caller, owner.name, owner.role)
        if _select(
            connection, caller, keys.c.member_id == owner.id, keys.c.name == arguments.name, _is_live()
        ):
            message = f"{owner.name} has a key called {arguments.name!r}. Revoke it, or choose another name."
            raise Refusal(Code.ALREADY_EXISTS, message)
        # A key must not be a way to outlive the key that made it.
        parent = connection.execute(
            select(keys).filter_by(id=caller.credential.id, member_id=owner.id)
        ).first()
        if parent and parent.expires_at:
            expires_at = min(expires_at or parent.expires_at, parent.expires_at)
        row = {
            "id": key_id,
            "digest": digest_of(secret),
            "member_id": owner.id,
            "name": arguments.name,
            "parent_id": parent and parent.id,
            "rights": "manage" if arguments.manage else "read" if arguments.read_only else "write",
            "project_ids": sorted(set(_project_ids(connection, caller, owner, arguments.projects))),
            "folders": sorted(set(_folders(backend, arguments))),
            "rate_limit": arguments.rate_limit or (parent and parent.rate_limit),
            "created_at": now(),
            "expires_at": expires_at,
        }
        connection.execute(insert(keys), row)
        [key] = _describe(connection, caller, _select(connection, caller, keys.c.id == key_id))
        record(connection, caller.scope, "created key", key.name, f"{key.id} of {key.member}: {key.limits()}")
    return api.NewKey(**dict(key), key=secret)


def list_all(backend: Backend, caller: Caller, arguments: api.ListKeys) -> api.Keys:
    callers, wanted = backend.across(caller, arguments.workspace), [] if arguments.all else [_is_live()]
    with backend.catalog.reading() as connection:
        described = (_describe(connection, each, _select(connection, each, *wanted)) for each in callers)
        return api.Keys(results=list(chain.from_iterable(described)))


def revoke(backend: Backend, caller: Caller, arguments: api.RevokeKey) -> Done:
    given, callers = arguments.key, backend.across(caller, arguments.workspace)
    is_named = or_(keys.c.id == given, keys.c.digest == digest_of(given), (keys.c.name == given) & _is_live())
    with backend.catalog.reading() as connection:
        found = [(each, key) for each in callers for key in _select(connection, each, is_named)]
    if not found:
        raise Refusal(Code.NOT_FOUND, "There is no such key. See `scrubjay key list`.")
    if len(found) > 1:
        choices = ", ".join(
            f"{key.id} of {key.member} in {each.member.workspace}" for each, key in found[:20]
        )
        raise Refusal(Code.AMBIGUOUS, f"Several keys have that name: {choices}. Give the id of one.")
    [(caller, key)] = found
    with changing_access(backend, caller) as connection:
        return _revoke(connection, caller, key)


def _revoke(connection: Connection, caller: Caller, key: KeyRow) -> Done:
    # A removed member has no role, and no key left to revoke.
    require_not_above(caller, key.member, key.role or "viewer")
    doomed, count = [key.id], 0
    while doomed:
        live = update(keys).where(keys.c.id.in_(doomed), keys.c.revoked_at.is_(None)).values(revoked_at=now())
        for key_id, name in connection.execute(live.returning(keys.c.id, keys.c.name)).all():
            record(connection, caller.scope, "revoked key", name, f"{key_id} of {key.member}")
            count += 1
        connection.execute(update(shares).where(shares.c.key_id.in_(doomed)).values(state="revoked"))
        doomed = list(connection.scalars(select(keys.c.id).where(keys.c.parent_id.in_(doomed))))
    made = f", and {count - 1} more that it made" if count > 1 else ""
    return Done(message=f"Revoked {key.name} of {key.member} in {caller.member.workspace}{made}.")


def _require_coherent(backend: Backend, caller: Caller, arguments: api.CreateKey) -> None:
    if not (arguments.name.isprintable() and arguments.name.strip()):
        raise Refusal(Code.INVALID_ARGUMENT, "A key's name is one line of text.")
    if arguments.manage and (arguments.read_only or arguments.projects or arguments.folders):
        raise Refusal(
            Code.INVALID_ARGUMENT, "A key that manages access could lift its own limits. Give none."
        )
    # An unset variable in a script must not make a key for everything.
    if not all(name.strip() for name in arguments.projects):
        raise Refusal(Code.INVALID_ARGUMENT, "A project's name is empty.")
    most = caller.credential.rate_limit
    if most and (arguments.rate_limit or 0) > most:
        raise Refusal(
            Code.FORBIDDEN, f"Only the server's administrator can allow over {most:,} requests a minute."
        )


def _project_ids(connection: Connection, caller: Caller, owner: MemberRow, names: list[str]) -> Iterator[str]:
    for project in (find_project(connection, caller.scope, name) for name in names):
        grant = select(grants).filter_by(project_id=project.id, member_id=owner.id)
        if project.is_private and not (ranks_at_least(owner.role, "admin") or connection.scalar(grant)):
            message = f"The key's owner, {owner.name}, cannot see {project.name}. Share it with them first."
            raise Refusal(Code.INVALID_ARGUMENT, message)
        yield project.id


def _folders(backend: Backend, arguments: api.CreateKey) -> Iterator[str]:
    for folder in arguments.folders:
        with refusing_bad_notes():
            path = clean_path(folder, backend.settings.max_path_bytes)
        if not path.strip():
            raise Refusal(
                Code.INVALID_ARGUMENT, "That folder is the whole project. Name one, or leave it out."
            )
        yield fold(path)


def _is_live() -> ColumnElement[bool]:
    return keys.c.revoked_at.is_(None) & (keys.c.expires_at.is_(None) | (keys.c.expires_at > now()))


def _select(connection: Connection, caller: Caller, *conditions: ColumnElement[bool]) -> list[KeyRow]:
    """An admin has every key of the workspace in view, and anyone else their own."""
    member = caller.member
    in_view = members.c.workspace_id == member.workspace_id if caller.is_admin else members.c.id == member.id
    return list(connection.execute(_OWNED.where(in_view, *conditions)))


def _describe(connection: Connection, caller: Caller, rows: list[KeyRow]) -> Iterator[api.Key]:
    names = {project.id: project.name for project in visible_projects(connection, caller.scope)}
    for row in rows:
        has_expired = row.expires_at and row.expires_at <= now()
        yield api.Key(
            **{
                name: getattr(row, name)
                for name in ("id", "name", "member", "rights", "folders", "rate_limit")
            },
            workspace=caller.member.workspace,
            projects=[names.get(project_id, "(gone)") for project_id in row.project_ids],
            state="revoked" if row.revoked_at else "expired" if has_expired else "active",
            created_at=iso(row.created_at),
            expires_at=row.expires_at and iso(row.expires_at),
        )
