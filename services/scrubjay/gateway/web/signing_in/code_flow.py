"""The authorization code flow with PKCE, as the public client that `cloud login` also is."""

from __future__ import annotations

import base64
import hashlib
import logging
import threading
from typing import Any

import httpx
from cachetools import TTLCache, cached

from scrubjay.api.addresses import is_confidential
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.sign_in import MCP_PATH
from scrubjay.gateway.sign_in.oauth import scopes
from scrubjay.gateway.sign_in.signing_keys import FAILURES, client_for, discover
from scrubjay.gateway.web.addresses import SIGN_IN_CALLBACK
from scrubjay.runtime.settings import Settings

log = logging.getLogger(__name__)


def authorization_address(settings: Settings, state: str, verifier: str) -> str:
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=").decode()
    asked = _about_us(settings) | {
        "response_type": "code",
        "scope": " ".join(scopes(settings, manage=True)),
        "state": state,
        "code_challenge": challenge,
        "code_challenge_method": "S256",
    }
    try:
        return str(httpx.URL(_endpoint(settings, "authorization_endpoint")).copy_merge_params(asked))
    except FAILURES as error:
        raise _unreachable(error) from None


def access_token(settings: Settings, code: str, verifier: str) -> str:
    form = _about_us(settings) | {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
    try:
        with client_for(settings.oidc_issuer) as http:
            reply = http.post(_endpoint(settings, "token_endpoint"), data=form)
        match reply.json():
            case {"access_token": str(token)} if reply.is_success:
                return token
            case {"error": str(error)} if reply.is_client_error:
                raise declined(error)
        raise ValueError(f"its token endpoint gave no token (HTTP {reply.status_code})")
    except FAILURES as error:
        raise _unreachable(error) from None


def declined(error: str) -> Refusal:
    return Refusal(Code.FORBIDDEN, f"The sign-in service did not let you in ({error[:60]}).")


def _about_us(settings: Settings) -> dict[str, str]:
    return {
        "client_id": settings.oidc_client_id,
        "redirect_uri": settings.public_url + SIGN_IN_CALLBACK,
        "resource": settings.public_url + MCP_PATH,
    }


def _endpoint(settings: Settings, name: str) -> str:
    if not is_confidential(address := str(_discovery(settings.oidc_issuer).get(name))):
        raise ValueError(f"its {name} is not an https address")
    return address


# Anyone can start a sign-in, and the issuer should not hear of each.
@cached(TTLCache(1, 60), lock=threading.Lock())
def _discovery(issuer: str) -> dict[str, Any]:
    with client_for(issuer) as http:
        return discover(http, issuer)


def _unreachable(error: Exception) -> Refusal:
    log.warning("The issuer cannot sign a browser in: %s", error)
    return Refusal(
        Code.UNAVAILABLE, "The sign-in service cannot be reached. Try again shortly, or use a key."
    )
