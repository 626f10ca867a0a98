"""The tokens from a sign-in, with what it takes to refresh and revoke them."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from typing import Any

_RENEW_EARLY_SECONDS = 60
# Stands for a lifetime that the issuer did not state. The server's 401 then prompts the refresh.
_UNSTATED_SECONDS = 365 * 86_400


@dataclass(frozen=True)
class Tokens:
    client_id: str
    resource: str
    token_endpoint: str
    revocation_endpoint: str
    access: str = field(default="", repr=False)
    refresh: str = field(default="", repr=False)
    renew_at: float = 0
    expires_at: float = 0

    def granted(self, form: dict[str, str]) -> Tokens:
        """Asks the token endpoint for new ones."""
        # Imported late, since most runs never speak to the issuer.
        from scrubjay.client.issuer import post

        asked_at = time.time()
        named = {"client_id": self.client_id, "resource": self.resource}
        answer = post(self.token_endpoint, form | named, "access_token")
        lifetime = seconds(answer.get("expires_in"), _UNSTATED_SECONDS)
        return replace(
            self,
            access=answer["access_token"],
            refresh=str(answer.get("refresh_token") or self.refresh),
            renew_at=asked_at + lifetime - min(_RENEW_EARLY_SECONDS, lifetime / 2),
            expires_at=asked_at + lifetime,
        )

    def refreshed(self) -> Tokens:
        return self.granted({"grant_type": "refresh_token", "refresh_token": self.refresh})

    def revoke(self) -> None:
        """RFC 7009. The access token is a JWT, which a server accepts until it expires all the same."""
        from scrubjay.client.issuer import post

        kind, token = ("refresh_token", self.refresh) if self.refresh else ("access_token", self.access)
        post(self.revocation_endpoint, {"client_id": self.client_id, "token": token, "token_type_hint": kind})


def seconds(stated: Any, default: float) -> float:
    """Some issuers send their numbers as text."""
    try:
        return float(stated) if 0 <= float(stated) < 2**32 else default
    except (TypeError, ValueError, OverflowError):
        return default
