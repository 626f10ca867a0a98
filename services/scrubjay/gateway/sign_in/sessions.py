"""Browsers' sessions, and the tickets that open one. Each points at a key or a person."""

from __future__ import annotations

import hmac
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Row, delete, insert, select

from scrubjay.api.errors import Refusal
from scrubjay.api.tickets import TICKET_MINUTES
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import keys, sessions
from scrubjay.catalog.values import SECOND, now
from scrubjay.gateway import credentials
from scrubjay.gateway.access import Credential
from scrubjay.gateway.credentials import SignedOut, SignIn, digest_of, new_secret
from scrubjay.gateway.sign_in.issuer import Identity
from scrubjay.runtime.settings import Settings

_HOUR = 3600 * SECOND
_WITH_A_KEY = 30 * 24 * _HOUR
# Shorter, since the issuer does not tell us when it closes an account.
_WITH_THE_ISSUER = 12 * _HOUR
_MOST_A_CREDENTIAL = 100

Kind = Literal["session", "ticket"]


class Issued(NamedTuple):
    secret: str
    expires_at: int


class Sessions:
    def __init__(
        self, catalog: Catalog, settings: Settings, own: Mapping[bytes, Credential], sign_in: SignIn | None
    ) -> None:
        """`own` has the server's own keys, which the catalog does not know."""
        self._catalog, self._settings, self._own, self._sign_in = catalog, settings, own, sign_in

    def open(self, credential: Credential) -> Issued:
        person = credential.person
        if person is None:
            expires_at = now() + _WITH_A_KEY
        elif person.client == self._settings.oidc_client_id != "" or credential.rights == "manage":
            expires_at = now() + _WITH_THE_ISSUER
        else:
            # A connector must not outlast its token by this. One that manages could as well make a key.
            expires_at = min(int(person.expires_at * SECOND), now() + _WITH_THE_ISSUER)
        return self._store("session", credential, expires_at)

    def look_up(self, secret: str) -> Credential:
        with self._catalog.reading() as connection:
            row = connection.execute(select(sessions).where(_is_live("session", secret))).first()
        found = self._credential(row, secret) if row else None
        if not (row and found):
            raise SignedOut
        ends = row.expires_at / SECOND
        # A person's session goes on after the token that opened it.
        sooner = ends if found.person else min(ends, found.expires_at or ends)
        return replace(found, expires_at=sooner, is_session=True)

    def end(self, secret: str) -> None:
        with self._catalog.writing() as connection:
            connection.execute(delete(sessions).where(_is_live("session", secret)))

    def new_ticket(self, credential: Credential) -> Issued:
        return self._store("ticket", credential, now() + TICKET_MINUTES * 60 * SECOND)

    def redeem(self, ticket: str) -> Credential:
        with self._catalog.writing() as connection:
            spent = delete(sessions).where(_is_live("ticket", ticket)).returning(sessions)
            row = connection.execute(spent).first()
        if found := self._credential(row, ticket) if row else None:
            return found
        raise SignedOut("That link has been used, or is too old. Run `scrubjay web` for another.")

    def _store(self, kind: Kind, credential: Credential, expires_at: int) -> Issued:
        secret = new_secret()
        row: dict[str, Any] = {"digest": digest_of(secret), "kind": kind, "expires_at": expires_at}
        if credential.person:
            row["person"] = asdict(credential.person) | {"rights": sorted(credential.person.rights)}
        elif credential.runs_server:
            row["seal"] = next(
                _seal(key, secret) for key, own in self._own.items() if own.id == credential.id
            )
        else:
            row["key_id"] = credential.id
        alike = select(sessions.c.digest).filter_by(credential_id=credential.id, kind=kind)
        oldest = alike.order_by(sessions.c.expires_at.desc()).offset(_MOST_A_CREDENTIAL - 1)
        with self._catalog.writing() as connection:
            connection.execute(
                delete(sessions).where((sessions.c.expires_at <= now()) | sessions.c.digest.in_(oldest))
            )
            if "key_id" in row and not connection.scalar(select(keys.c.id).filter_by(id=credential.id)):
                raise SignedOut("That key's workspace has just been removed.")
            connection.execute(insert(sessions).values(credential_id=credential.id, **row))
        return Issued(secret, expires_at)

    def _credential(self, row: Row[*tuple[Any, ...]], secret: str) -> Credential | None:
        """What the row's key or person stands for now, if anything."""
        if row.seal:
            fitting = (
                own for key, own in self._own.items() if hmac.compare_digest(_seal(key, secret), row.seal)
            )
            return next(fitting, None)
        with suppress(Refusal):
            if row.key_id:
                with self._catalog.reading() as connection:
                    return credentials.of_key(connection, keys.c.id == row.key_id, self._settings.rate_limit)
            if self._sign_in and row.person["issuer"] == self._settings.oidc_issuer:
                who = Identity(**row.person | {"rights": frozenset(row.person["rights"])})
                return self._sign_in.of_person(who)
        return None


def _is_live(kind: Kind, secret: str) -> ColumnElement[bool]:
    return (
        (sessions.c.digest == digest_of(secret)) & (sessions.c.kind == kind) & (sessions.c.expires_at > now())
    )


def _seal(key: bytes, secret: str) -> str:
    """Stops fitting when the key is changed. Without the secret, it is no help in guessing a weak key."""
    return hmac.new(key, secret.encode(), "sha256").hexdigest()
