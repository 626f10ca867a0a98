"""Tells a client where to sign in and what to ask for: RFC 9728 metadata and RFC 6750 challenges."""

from __future__ import annotations

from typing import get_args

from fastapi import APIRouter, Request

from scrubjay.api.base import Rights
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.sign_in import CLIENT_ID_FIELD, LOGIN_SCOPE_FIELD, MCP_PATH, MCP_PATHS, METADATA_PATH
from scrubjay.runtime.settings import Settings

# Each includes those before it.
RIGHTS: tuple[Rights, ...] = get_args(Rights)


def scope_of(right: str) -> str:
    return f"scrubjay:{right}"


def metadata_routes(settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    async def metadata(request: Request) -> dict[str, str | list[str]]:
        return _metadata(settings, settings.public_url + request.scope["path"].removeprefix(METADATA_PATH))

    for path in ("", *MCP_PATHS):
        router.get(METADATA_PATH + path)(metadata)
    return router


def mcp_path_of(path: str) -> str | None:
    """The MCP endpoint that a request's path belongs to."""
    return max((each for each in MCP_PATHS if f"{path}/".startswith(f"{each}/")), key=len, default=None)


def challenge(settings: Settings, path: str, error: str = "", right: str = "") -> str:
    """A WWW-Authenticate value. `error` is invalid_token, or insufficient_scope with the missing `right`."""
    if not settings.oidc_issuer:
        return "Bearer"
    parameters = {
        "error": error,
        "resource_metadata": f"{settings.public_url}{METADATA_PATH}{mcp_path_of(path) or MCP_PATH}",
        "scope": " ".join(scopes(settings, manage=right == "manage")),
    }
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parameters.items() if value)


def note_lacking_scope(request: Request, refusal: Refusal) -> None:
    """Has the guard answer with a challenge, if a token with more scope would have been obeyed."""
    request.state.needs = refusal.details.get("needs")


def _metadata(settings: Settings, resource: str) -> dict[str, str | list[str]]:
    if not settings.oidc_issuer:
        raise Refusal(Code.NOT_FOUND, "This server has no sign-in service. Use an API key.")
    for_login = {
        CLIENT_ID_FIELD: settings.oidc_client_id,
        LOGIN_SCOPE_FIELD: " ".join(scopes(settings, manage=True)),
    }
    return {
        "resource": resource,
        "resource_name": "Scrubjay",
        "authorization_servers": [settings.oidc_issuer],
        # A connector asks for all that is listed here, and an agent has no business managing access.
        "scopes_supported": scopes(settings, manage=False),
        "bearer_methods_supported": ["header"],
        **(for_login if settings.oidc_client_id else {}),
    }


def scopes(settings: Settings, manage: bool) -> list[str]:
    # An issuer that does not know our scopes would refuse a request for them.
    rights = [] if settings.oidc_rights else [right for right in RIGHTS if manage or right != "manage"]
    return [*settings.oidc_scopes.split(), *map(scope_of, rights)]
