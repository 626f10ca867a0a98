"""Looks up what an API key, or a person who has signed in, stands for."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.tables import keys, members, workspaces
from scrubjay.catalog.values import SECOND, iso, now
from scrubjay.gateway.access import Credential, Membership
from scrubjay.gateway.sign_in.issuer import Identity

KEY_PREFIX = "sj_"

_MEMBERSHIPS = (
    select(members.c.id, members.c.name, members.c.role, members.c.workspace_id, workspaces.c.name)
    .join(workspaces)
    .where(members.c.role.is_not(None))
    .order_by(members.c.created_at, members.c.id)
)


class SignIn(NamedTuple):
    """What an OAuth token stands for, and what the person does whom an earlier token named."""

    of_token: Callable[[str], Credential]
    of_person: Callable[[Identity], Credential]


class Unknown(Refusal):
    """The caller has not shown who it is."""

    def __init__(self, cause: str = "") -> None:
        advice = "Send a valid key, as `Authorization: Bearer <key>` or in SCRUBJAY_API_KEY."
        super().__init__(Code.FORBIDDEN, f"{cause} {advice}".strip())
        self.cause = cause


class SignedOut(Unknown):
    """The same, for a person at a browser."""

    def __init__(
        self, cause: str = "You are signed out. Sign in again in another tab, then try this again."
    ) -> None:
        Refusal.__init__(self, Code.FORBIDDEN, cause)
        self.cause = cause


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """A secret is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def memberships(connection: Connection, *conditions: ColumnElement[bool]) -> tuple[Membership, ...]:
    rows: Iterable[tuple[object, ...]] = connection.execute(_MEMBERSHIPS.where(*conditions))
    return tuple(map(Membership._make, rows))


def of_key(connection: Connection, which: ColumnElement[bool], rate_limit: int) -> Credential:
    key = connection.execute(select(keys).where(which)).first()
    if key is None:
        raise Unknown
    owner = memberships(connection, members.c.id == key.member_id)
    if key.revoked_at or not owner:
        raise Unknown("That key has been revoked.")
    if key.expires_at and key.expires_at <= now():
        raise Unknown(f"That key expired at {iso(key.expires_at)}.")
    return Credential(
        key.id,
        key.name,
        key.rights,
        owner,
        tuple(key.project_ids),
        tuple(key.folders),
        expires_at=key.expires_at and key.expires_at / SECOND,
        rate_limit=key.rate_limit or rate_limit,
    )
