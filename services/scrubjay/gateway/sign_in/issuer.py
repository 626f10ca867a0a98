"""Checks an access token from the OpenID Connect issuer, and says whose it is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from scrubjay.api.sign_in import MCP_PATHS
from scrubjay.gateway.sign_in.oauth import RIGHTS, scope_of
from scrubjay.runtime.settings import Settings

_CLOCK_SKEW_SECONDS = 10
_LONGEST_CLAIM = 255


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    # In lower case. Empty unless the issuer vouches for it.
    email: str
    # The program that the token was issued to, for display.
    client: str
    rights: frozenset[str]
    expires_at: float


class InvalidToken(Exception):
    """The message is safe to show and to log: it quotes nothing from the token."""


class Issuer:
    """Only for settings that name one. PyJWT is imported late, since most servers never need it."""

    def __init__(self, settings: Settings) -> None:
        from scrubjay.gateway.sign_in.signing_keys import SigningKeys

        self._settings = settings
        self._keys = SigningKeys(settings.oidc_issuer, settings.oidc_keys_seconds)
        ours = [settings.public_url + path for path in (*MCP_PATHS, "", "/")]
        self._audiences = [*ours, settings.oidc_audience] if settings.oidc_audience else ours

    def verify(self, token: str) -> Identity:
        """Blocking and thread-safe. Raises `InvalidToken`, or `Unavailable` while the keys cannot be had."""
        claims = self._claims(token)
        if not (subject := _text(claims["sub"])):
            raise InvalidToken("The token names no subject.")
        return Identity(
            issuer=self._settings.oidc_issuer,
            subject=subject,
            email=self._email(claims),
            client=_text(claims.get("azp") or claims.get("client_id")),
            rights=self._rights(claims),
            expires_at=float(claims["exp"]),
        )

    def _claims(self, token: str) -> dict[str, Any]:
        import jwt

        from scrubjay.gateway.sign_in.signing_keys import ALGORITHMS

        try:
            # These two checks spare the issuer a request. The header's jku, x5u and jwk are never read.
            unverified = jwt.decode_complete(token, options={"verify_signature": False})
            if unverified["header"].get("alg") not in ALGORITHMS:
                raise InvalidToken("The token is not signed with a public-key algorithm.")
            if unverified["payload"].get("iss") != self._settings.oidc_issuer:
                raise InvalidToken("The token is from another issuer.")
            key = self._keys.find(unverified["header"].get("kid"))
            if key is None:
                raise InvalidToken("The token is signed with a key that the issuer does not publish.")
            return jwt.decode(
                token,
                key,
                algorithms=[key.algorithm_name],
                audience=self._audiences,
                issuer=self._settings.oidc_issuer,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "sub", "aud"]},
            )
        except jwt.ExpiredSignatureError:
            reason = "The token has expired."
        except jwt.ImmatureSignatureError:
            reason = "The token is not valid yet. Check the clocks of the server and the issuer."
        except jwt.InvalidAudienceError:
            reason = f"The token is for another server. Its audience must be {self._audiences[0]}."
        except jwt.MissingRequiredClaimError as error:
            reason = f"The token has no {error.claim} claim."
        except (jwt.InvalidSignatureError, jwt.InvalidAlgorithmError):
            reason = "The token's signature is wrong."
        except (jwt.PyJWTError, ValueError, TypeError, RecursionError):
            reason = "The token is not a well-formed JWT."
        raise InvalidToken(reason)

    def _email(self, claims: dict[str, Any]) -> str:
        # Some issuers send the flag as a string.
        verified = claims.get("email_verified", self._settings.oidc_trust_email) in (True, "true")
        email = _text(claims.get("email"))
        # Outside ASCII, two addresses can share a lower case, as the Kelvin sign's is k.
        return email.lower() if verified and email.isascii() and email.count("@") == 1 else ""

    def _rights(self, claims: dict[str, Any]) -> frozenset[str]:
        granted = claims.get("scope") or claims.get("scp") or []
        scopes = granted if isinstance(granted, list) else str(granted).split()
        held = [
            rank
            for rank, right in enumerate(RIGHTS, 1)
            if scope_of(right) in scopes or right == self._settings.oidc_rights
        ]
        return frozenset(RIGHTS[: max(held, default=0)])


def _text(claim: object) -> str:
    """Never shortened or mended, which could make two people one."""
    return claim if isinstance(claim, str) and claim.isprintable() and len(claim) <= _LONGEST_CLAIM else ""
