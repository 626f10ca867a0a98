"""Members, and their roles."""

from __future__ import annotations

import re
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from scrubjay.api import accounts
from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.api.base import InWorkspace
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Done
from scrubjay.catalog.database import upsert
from scrubjay.catalog.tables import grants, keys, members, shares
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.gateway.access import Caller, ranks_at_least
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.teams.audit import changing_access, record

_NAME = re.compile(r"[^\s@,]+@[^\s@,]+\.[^\s@,]+|[^@,]+")

MemberRow = Row[*tuple[Any, ...]]


def list_all(backend: Backend, caller: Caller, _arguments: InWorkspace) -> accounts.Members:
    current = select(members).where(members.c.workspace_id == caller.member.workspace_id)
    with backend.catalog.reading() as connection:
        rows = connection.execute(current.where(members.c.role.is_not(None)).order_by(members.c.name))
        return accounts.Members(results=[_describe(caller, row) for row in rows])


def add(backend: Backend, caller: Caller, arguments: accounts.AddMember) -> accounts.Member:
    caller.require_role("admin")
    name = member_name(arguments.name)
    if not (_NAME.fullmatch(name) and name.isprintable()):
        raise Refusal(Code.INVALID_ARGUMENT, f"{name!r} is neither an email address nor a plain name.")
    with changing_access(backend, caller) as connection:
        before = _find(connection, caller, name)
        role = arguments.role or (before.role if before else "editor")
        caller.require_role(role)
        if before and before.role != role:
            _require_changeable(caller, before)
            connection.execute(update(members).where(members.c.id == before.id).values(role=role))
            record(connection, caller.scope, "changed the role of", name, f"{before.role} to {role}")
        elif not before:
            # Someone who comes back signs in afresh, since the address may be another person's by now.
            fresh = {"role": role, "identity": None, "created_at": now()}
            new = upsert(connection, members).values(
                id=new_id(), workspace_id=caller.member.workspace_id, name=name, **fresh
            )
            connection.execute(new.on_conflict_do_update(index_elements=["workspace_id", "name"], set_=fresh))
            record(connection, caller.scope, "added member", name, role)
        return _describe(caller, named(connection, caller, name))


def remove(backend: Backend, caller: Caller, arguments: accounts.NamedMember) -> Done:
    caller.require_role("admin")
    with changing_access(backend, caller) as connection:
        member = named(connection, caller, arguments.name)
        _require_changeable(caller, member)
        connection.execute(update(members).where(members.c.id == member.id).values(role=None))
        # Ended for good, lest they revive when the member is invited again.
        live = update(keys).where(keys.c.member_id == member.id, keys.c.revoked_at.is_(None))
        connection.execute(live.values(revoked_at=now()))
        connection.execute(update(shares).where(shares.c.member_id == member.id).values(state="revoked"))
        connection.execute(delete(grants).where(grants.c.member_id == member.id))
        record(connection, caller.scope, "removed member", member.name)
    return Done(message=f"Removed {member.name}. Their keys and share links are revoked.")


def member_name(typed: str) -> str:
    """Not case-folded, which would make the addresses of Strauß and Strauss one."""
    return typed.strip().lower()


def named(connection: Connection, caller: Caller, name: str) -> MemberRow:
    if member := _find(connection, caller, member_name(name)):
        return member
    message = f"{caller.member.workspace} has no member {name[:200]!r}. See `scrubjay member list`."
    raise Refusal(Code.NOT_FOUND, message)


def require_not_above(caller: Caller, member: str, role: accounts.Role) -> None:
    if not ranks_at_least(caller.member.role, role):
        raise Refusal(Code.FORBIDDEN, f"{member} is {role}, so only another {role} can do that.")


def _find(connection: Connection, caller: Caller, name: str) -> MemberRow | None:
    current = select(members).filter_by(workspace_id=caller.member.workspace_id, name=name)
    return connection.execute(current.where(members.c.role.is_not(None))).first()


def _require_changeable(caller: Caller, member: MemberRow) -> None:
    require_not_above(caller, member.name, member.role)
    if member.name == ADMINISTRATOR:
        raise Refusal(Code.FORBIDDEN, f"{ADMINISTRATOR} is the server's administrator, and stays an owner.")


def _describe(caller: Caller, row: MemberRow) -> accounts.Member:
    return accounts.Member(
        name=row.name,
        workspace=caller.member.workspace,
        role=row.role,
        has_signed_in=row.identity is not None,
        created_at=iso(row.created_at),
    )
