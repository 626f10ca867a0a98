"""Signs in without a browser on this machine: the device authorization grant, RFC 8628."""

from __future__ import annotations

import base64
import hashlib
import secrets
import time
from collections.abc import Callable

from scrubjay.api.addresses import is_confidential, is_loopback
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.sign_in import CLIENT_ID_FIELD, LOGIN_SCOPE_FIELD, METADATA_PATH
from scrubjay.client.issuer import Declined, Json, fetch, post
from scrubjay.client.tokens import Tokens, seconds

_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_USE_A_KEY = "Run `scrubjay cloud login --key` with an API key."
# The RFC sets both.
_DEFAULT_INTERVAL = _SLOWER_BY = 5


def sign_in(url: str, show: Callable[[str, str], None]) -> Tokens:
    """Returns once the person has agreed. `show` gets the page for them to open, and the code to enter."""
    server = _server_metadata(url)
    issuer = _issuer_metadata(str(server["authorization_servers"][0]), url)
    tokens = Tokens(
        client_id=str(server[CLIENT_ID_FIELD]),
        resource=server["resource"],
        token_endpoint=str(issuer.get("token_endpoint")),
        revocation_endpoint=str(issuer.get("revocation_endpoint") or ""),
    )
    scopes = str(server.get(LOGIN_SCOPE_FIELD, "")).split()
    if _offers(issuer, "scopes_supported", "offline_access") and "offline_access" not in scopes:
        scopes.append("offline_access")
    request = {"client_id": tokens.client_id, "resource": tokens.resource, "scope": " ".join(scopes)}
    # Keycloak can demand PKCE in this flow too. Other issuers ignore what they do not know.
    challenge, proof = _pkce() if _offers(issuer, "code_challenge_methods_supported", "S256") else ({}, {})
    device = post(
        str(issuer["device_authorization_endpoint"]), request | challenge, "device_code", "user_code"
    )
    page = device.get("verification_uri_complete") or device.get("verification_uri")
    show(str(page or device.get("verification_url")), device["user_code"])
    return _poll(tokens, device, {"grant_type": _GRANT, "device_code": device["device_code"], **proof})


def _poll(tokens: Tokens, device: Json, form: dict[str, str]) -> Tokens:
    interval = max(seconds(device.get("interval"), _DEFAULT_INTERVAL), 0.1)
    deadline = time.monotonic() + seconds(device.get("expires_in"), 600)
    outage = None
    while time.monotonic() + interval < deadline:
        time.sleep(interval)
        try:
            return tokens.granted(form)
        except Declined as declined:
            outage = None
            if declined.error == "slow_down":
                interval += _SLOWER_BY
            elif declined.error == "expired_token":
                break
            elif declined.error == "access_denied":
                raise Refusal(Code.FORBIDDEN, "The sign-in was denied, so nothing was saved.") from None
            elif declined.error != "authorization_pending":
                raise
        except Refusal as refusal:
            if refusal.code != Code.UNAVAILABLE:
                raise
            outage, interval = refusal, interval * 2
    raise outage or Refusal(Code.FORBIDDEN, "The code has expired. Run `scrubjay cloud login` again.")


def _server_metadata(url: str) -> Json:
    status, metadata = fetch(f"{url}{METADATA_PATH}/mcp")
    if status == 404:
        raise Refusal(Code.NOT_FOUND, f"{url} has no sign-in service. {_USE_A_KEY}")
    if status != 200 and "message" in metadata:
        raise Refusal(Code.UNAVAILABLE, f"{url} answered: {metadata['message']}")
    if not isinstance(issuers := metadata.get("authorization_servers"), list) or not issuers:
        raise Refusal(Code.UNAVAILABLE, f"{url} does not answer as Scrubjay does (HTTP {status}).")
    # Otherwise one server could have us fetch, and hand it, a token that is meant for another.
    if metadata.get("resource") != f"{url}/mcp":
        raise Refusal(
            Code.INVALID_ARGUMENT,
            f"{url} gives its address as {metadata.get('resource')}. Log in there, if you trust it.",
        )
    if not metadata.get(CLIENT_ID_FIELD):
        raise Refusal(Code.NOT_FOUND, f"{url} has no oidc_client_id for the command line. {_USE_A_KEY}")
    return metadata


def _issuer_metadata(issuer: str, url: str) -> Json:
    if not is_confidential(issuer) or (is_loopback(issuer) and not is_loopback(url)):
        raise Refusal(
            Code.INVALID_ARGUMENT, f"{url} names {issuer!r} to sign in at, which is not safe to use."
        )
    status, metadata = fetch(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
    if metadata.get("issuer") != issuer:
        raise Refusal(
            Code.UNAVAILABLE,
            f"{issuer} does not answer as that issuer (HTTP {status}). Check the server's oidc_issuer.",
        )
    if not metadata.get("device_authorization_endpoint"):
        raise Refusal(Code.NOT_FOUND, f"{issuer} does not offer the device flow. {_USE_A_KEY}")
    return metadata


def _offers(issuer: Json, field: str, value: str) -> bool:
    return isinstance(issuer.get(field), list) and value in issuer[field]


def _pkce() -> tuple[dict[str, str], dict[str, str]]:
    verifier = secrets.token_urlsafe(48)
    digest = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=").decode()
    return {"code_challenge": digest, "code_challenge_method": "S256"}, {"code_verifier": verifier}
