"""Which members a person who has signed in is. A first sign-in needs an invitation or an allowed domain."""

from __future__ import annotations

from sqlalchemy import Connection, exists, select, update

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.database import Catalog, upsert
from scrubjay.catalog.tables import email_domains, members
from scrubjay.catalog.values import new_id, now
from scrubjay.gateway.access import Membership
from scrubjay.gateway.credentials import memberships
from scrubjay.gateway.teams.audit import record
from scrubjay.rpc.v1.common_pb2 import Scope


def members_for(catalog: Catalog, identity: str, email: str) -> tuple[Membership, ...]:
    """`email` must be verified, or empty. Once bound, a member is known by `identity` alone."""
    with catalog.reading() as connection:
        is_awaited = "@" in email and (
            _invitations(connection, identity, email) or _open(connection, identity, email)
        )
        found = memberships(connection, members.c.identity == identity)
    if is_awaited:
        with catalog.writing() as connection:
            _join(connection, identity, email)
            found = memberships(connection, members.c.identity == identity)
    if not found:
        who = email or "This account, which has no verified email address,"
        raise Refusal(
            Code.FORBIDDEN, f"{who} is a member of no workspace. Ask for: scrubjay member add EMAIL"
        )
    return found


def _invitations(connection: Connection, identity: str, email: str) -> list[tuple[str, str]]:
    bound = members.alias()
    is_in = exists().where(
        bound.c.workspace_id == members.c.workspace_id,
        bound.c.identity == identity,
        bound.c.role.is_not(None),
    )
    waiting = select(members.c.id, members.c.workspace_id).where(members.c.role.is_not(None), ~is_in)
    return list(connection.execute(waiting.where(members.c.name == email, members.c.identity.is_(None))))


def _open(connection: Connection, identity: str, email: str) -> list[tuple[str, str]]:
    """Workspaces that allow the domain, and have never had this person under any address."""
    is_known = exists().where(
        members.c.workspace_id == email_domains.c.workspace_id,
        (members.c.name == email) | (members.c.identity == identity),
    )
    allowing = select(email_domains.c.workspace_id, email_domains.c.role).where(~is_known)
    return list(connection.execute(allowing.where(email_domains.c.domain == email.rpartition("@")[2])))


def _join(connection: Connection, identity: str, email: str) -> None:
    def record_joining(workspace_id: str, how: str) -> None:
        record(
            connection, Scope(workspace_id=workspace_id, author=email, key="sign-in"), "joined as", email, how
        )

    for member_id, workspace_id in _invitations(connection, identity, email):
        unbound = update(members).where(members.c.id == member_id, members.c.identity.is_(None))
        # Membership counts from now, so that an early invitation never becomes their usual workspace later.
        if connection.execute(unbound.values(identity=identity, created_at=now())).rowcount:
            record_joining(workspace_id, "by invitation")
    for workspace_id, role in _open(connection, identity, email):
        new = upsert(connection, members).values(
            id=new_id(), workspace_id=workspace_id, name=email, role=role, identity=identity, created_at=now()
        )
        if connection.scalar(new.on_conflict_do_nothing().returning(members.c.id)):
            record_joining(workspace_id, f"{role}, by email domain")
