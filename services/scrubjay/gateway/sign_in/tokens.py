"""Turns an access token into a credential: the issuer says who it is, and the catalog what they are here."""

from __future__ import annotations

from functools import partial

from scrubjay.catalog.database import Catalog
from scrubjay.gateway.access import Credential
from scrubjay.gateway.credentials import SignIn, Unknown, digest_of
from scrubjay.gateway.sign_in.issuer import Identity, InvalidToken, Issuer
from scrubjay.gateway.sign_in.oauth import RIGHTS
from scrubjay.gateway.teams.joining import members_for
from scrubjay.runtime.settings import Settings


def signing_in(catalog: Catalog, settings: Settings) -> SignIn | None:
    if not settings.oidc_issuer:
        return None
    issuer, of_person = Issuer(settings), partial(_credential_of, catalog, settings)

    def of_token(token: str) -> Credential:
        try:
            return of_person(issuer.verify(token))
        except InvalidToken as error:
            raise Unknown(str(error)) from None

    return SignIn(of_token, of_person)


def _credential_of(catalog: Catalog, settings: Settings, who: Identity) -> Credential:
    identity = f"{who.issuer} {who.subject}"
    return Credential(
        # The same for all of a person's tokens, so that a new one does not reset their rate limit.
        id=digest_of(identity)[:16],
        name=f"sign-in via {who.client}" if who.client else "sign-in",
        rights=next((right for right in reversed(RIGHTS) if right in who.rights), None),
        memberships=members_for(catalog, identity, who.email),
        expires_at=who.expires_at,
        rate_limit=settings.rate_limit,
        person=who,
    )
