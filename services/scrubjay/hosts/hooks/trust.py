"""The user's consent to hooks in one workspace, for one project on one server. It is kept in the home."""

from __future__ import annotations

from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sockets import server_address
from scrubjay.hosts.hooks.memory import Memory, routed_id, server_of
from scrubjay.hosts.hooks.records import Record
from scrubjay.hosts.hooks.workspace import Workspace

TRUST = "run `scrubjay hook trust` there"


def describe_server(url: str) -> str:
    return url or "this computer"


def look_up(workspace: Workspace) -> str:
    """The id of the project that the workspace names."""
    _require_named_server(workspace)
    return str(Memory(workspace.project).call("project", command="list")["results"][0]["id"])


def grant(workspace: Workspace, project_id: str) -> None:
    """Hooks call the project by its id, as a name may come to mean another."""
    Record("trust", workspace.root).write(_terms(workspace) | {"root": str(workspace.root), "id": project_id})


def revoke(root: Path) -> bool:
    return Record("trust", root).delete()


def trusted_project(workspace: Workspace) -> str:
    """The project's id. Refuses, with the reason, unless the trust still holds. No server is asked."""
    granted, now = Record("trust", workspace.root).read(), _terms(workspace)
    if not granted.get("id"):
        message = f"{workspace.root} names the project {workspace.project!r}, and you have not trusted it."
        raise Refusal(Code.FORBIDDEN, f"{message} To turn hooks on, {TRUST}.")
    _require_named_server(workspace)
    if any(granted.get(term) != value for term, value in now.items()):
        before, after = (
            f"{terms.get('project')!r} on {describe_server(terms.get('server', ''))}"
            for terms in (granted, now)
        )
        message = f"You trusted {workspace.root} for {before}, and it now leads to {after}."
        raise Refusal(Code.FORBIDDEN, f"{message} If that is right, {TRUST}.")
    if routed_id(workspace.project) not in (None, granted["id"]):
        message = (
            f"{workspace.project!r} now means another project than the one you trusted {workspace.root} for."
        )
        raise Refusal(Code.FORBIDDEN, f"{message} If that is right, {TRUST}.")
    return str(granted["id"])


def _terms(workspace: Workspace) -> dict[str, str]:
    return {"project": workspace.project, "server": server_of(workspace.project)}


def _require_named_server(workspace: Workspace) -> None:
    actual = server_of(workspace.project)
    if workspace.server and server_address(workspace.server) != actual:
        raise Refusal(
            Code.FORBIDDEN,
            f"{workspace.root} names the server {workspace.server!r}, but your {workspace.project!r} is on "
            f"{describe_server(actual)}. To use that server, log in and run `scrubjay project set-cloud`.",
        )
