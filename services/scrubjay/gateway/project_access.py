"""Which projects a caller sees, and which of them it manages."""

from __future__ import annotations

from scrubjay.api.accounts import Role
from scrubjay.catalog.scope import Project, find_project
from scrubjay.gateway.access import Caller, ranks_at_least
from scrubjay.gateway.backend import Backend
from scrubjay.rpc.v1 import ingest_pb2 as pb


def visible(backend: Backend, caller: Caller, name: str | None = None) -> list[pb.Project]:
    request = pb.ListProjectsRequest(scope=caller.scope, project=name or "")
    return list(backend.ingest.call(backend.ingest.stub.ListProjects, request).results)


def named_project(backend: Backend, caller: Caller, name: str | None) -> Project:
    with backend.catalog.reading() as connection:
        return find_project(connection, caller.scope, name or "")


def require_manager(caller: Caller, project: Project) -> None:
    caller.require_role(_managing_role(caller, project))


def is_manager(caller: Caller, project: Project) -> bool:
    return ranks_at_least(caller.member.role, _managing_role(caller, project))


def _managing_role(caller: Caller, project: Project) -> Role:
    """A project is shared, backed up and removed by admins, and by the editor who created it."""
    return "editor" if project.creator_id == caller.member.id else "admin"
