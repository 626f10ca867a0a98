"""An issuer's public keys, found by OpenID Connect discovery and kept up to date."""

from __future__ import annotations

import logging
import math
import threading
import time
from typing import Any

import httpx
import jwt

from scrubjay.api.addresses import is_confidential, is_loopback
from scrubjay.runtime.errors import Unavailable

log = logging.getLogger(__name__)

# With a symmetric algorithm, whoever can read the published key could sign.
ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
FAILURES = (httpx.HTTPError, httpx.InvalidURL, ValueError)
_ANSWER_SECONDS = 3


class SigningKeys:
    """Thread-safe. Nothing is fetched until a key is wanted, so a server starts while its issuer is down.

    PyJWT's own client would ask a failing issuer again for every token, and has no keys to go on with.
    """

    def __init__(self, issuer: str, fresh_seconds: float) -> None:
        self._issuer = issuer
        self._fresh_seconds = fresh_seconds
        self._pause_seconds = fresh_seconds / 30
        self._usable_seconds = fresh_seconds * 12
        self._fetching = threading.Lock()
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._tried_at = -math.inf

    def find(self, key_id: str | None) -> jwt.PyJWK | None:
        """None if the issuer has no such key. Raises `Unavailable` if that cannot be told."""
        if key := self._cached(key_id, self._fresh_seconds):
            return key
        # Whoever has an older key to go on with does not queue behind a slow issuer.
        patience = 0 if self._cached(key_id, self._usable_seconds) else _ANSWER_SECONDS
        had_turn = self._fetching.acquire(timeout=patience)
        if had_turn:
            try:
                self._refresh()
            finally:
                self._fetching.release()
        key = self._cached(key_id, self._usable_seconds)
        if key is None and (not had_turn or self._fetched_at < self._tried_at):
            raise Unavailable("The sign-in service cannot be reached, so the token cannot be checked")
        return key

    def _cached(self, key_id: str | None, max_age: float) -> jwt.PyJWK | None:
        keys = self._keys if time.monotonic() - self._fetched_at < max_age else []
        if key_id is None and len(keys) == 1:
            return keys[0]
        return next((key for key in keys if key.key_id == key_id), None)

    def _refresh(self) -> None:
        # Anyone can send a token that names an unknown key.
        if time.monotonic() - self._tried_at < self._pause_seconds:
            return
        try:
            self._keys = self._fetch()
            self._fetched_at = self._tried_at = time.monotonic()
        except FAILURES as error:
            self._tried_at = time.monotonic()
            log.warning("The keys of %s cannot be fetched: %s", self._issuer, error)

    def _fetch(self) -> list[jwt.PyJWK]:
        with client_for(self._issuer) as http:
            discovery = discover(http, self._issuer)
            if not is_confidential(address := str(discovery.get("jwks_uri"))):
                raise ValueError("its jwks_uri is not an https address")
            if not isinstance(published := _document(http, address).get("keys"), list):
                raise ValueError(f"{address} is not a key set")
        try:
            keys = jwt.PyJWKSet(published).keys
        except jwt.PyJWKSetError:
            # Withdrawing every key is an answer, not an outage.
            return []
        return [key for key in keys if key.algorithm_name in ALGORITHMS and key.public_key_use != "enc"]


def client_for(issuer: str) -> httpx.Client:
    return httpx.Client(timeout=_ANSWER_SECONDS, trust_env=not is_loopback(issuer))


def discover(http: httpx.Client, issuer: str) -> dict[str, Any]:
    discovery = _document(http, f"{issuer.rstrip('/')}/.well-known/openid-configuration")
    if discovery.get("issuer") != issuer:
        raise ValueError(f"it calls itself {discovery.get('issuer')!r}, which oidc_issuer must equal")
    return discovery


def _document(http: httpx.Client, url: str) -> dict[str, Any]:
    document = http.get(url).raise_for_status().json()
    if not isinstance(document, dict):
        raise ValueError(f"{url} is not a JSON object")
    return document
