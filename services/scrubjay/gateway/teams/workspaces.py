"""Workspaces: tenants that share nothing."""

from __future__ import annotations

import logging
import re
from dataclasses import replace

from sqlalchemy import Connection, delete, func, insert, select, update

from scrubjay.api import accounts
from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.api.base import Arguments, InWorkspace
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Done
from scrubjay.api.projects import RemoveProject
from scrubjay.catalog.database import Catalog, upsert
from scrubjay.catalog.tables import email_domains, members, projects, workspaces
from scrubjay.catalog.values import new_id, now
from scrubjay.gateway.access import DEFAULT_WORKSPACE, Caller, Membership
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.credentials import memberships
from scrubjay.gateway.project_access import visible
from scrubjay.gateway.projects import remove as remove_project
from scrubjay.gateway.teams.audit import changing_access, record
from scrubjay.notes.paths import slugify

log = logging.getLogger(__name__)

_DOMAIN = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63}){1,8}")


def ensure_default(catalog: Catalog) -> Membership:
    """The administrator's membership of the workspace that every server has."""
    with catalog.writing() as connection:
        add_workspace(connection, DEFAULT_WORKSPACE)
        return administrator_of(connection, DEFAULT_WORKSPACE)


def whoami(backend: Backend, caller: Caller, _arguments: InWorkspace) -> accounts.Whoami:
    return accounts.Whoami(
        member=caller.member.name,
        workspace=caller.member.workspace,
        role=caller.member.role,
        key=caller.credential.name,
        read_only=not caller.scope.can_write,
        manages=caller.may("manage"),
        runs_server=caller.credential.runs_server,
        workspaces=[each.member.workspace for each in backend.gate.everywhere(caller)],
        folders=list(caller.scope.folders),
    )


def list_all(backend: Backend, caller: Caller, _arguments: Arguments) -> accounts.Workspaces:
    everywhere = backend.gate.everywhere(caller)
    with backend.catalog.reading() as connection:
        return accounts.Workspaces(results=[_describe(connection, each) for each in everywhere])


def create(backend: Backend, caller: Caller, arguments: accounts.WorkspaceSettings) -> accounts.Workspace:
    caller.require_server()
    name = slugify(arguments.name)
    if "/" in arguments.name or not any(map(str.isalnum, arguments.name)):
        raise Refusal(Code.INVALID_ARGUMENT, "A workspace's name needs a letter or digit, and has no `/`.")
    with backend.catalog.writing() as connection:
        if not add_workspace(connection, name):
            raise Refusal(Code.ALREADY_EXISTS, f"Workspace {name} already exists. Choose another name.")
        caller = replace(caller, member=administrator_of(connection, name))
        record(connection, caller.scope, "created workspace", name)
        return _configure(connection, caller, arguments)


def change(backend: Backend, caller: Caller, arguments: accounts.WorkspaceSettings) -> accounts.Workspace:
    # An owner who could claim a domain would draw in strangers, and what their agents write.
    caller.require_server()
    caller = backend.gate.into(caller, arguments.name)
    with changing_access(backend, caller) as connection:
        return _configure(connection, caller, arguments)


def remove(backend: Backend, caller: Caller, arguments: accounts.RemoveWorkspace) -> Done:
    caller = backend.gate.into(caller, arguments.name)
    caller.require_role("owner")
    name, workspace_id = caller.member.workspace, caller.member.workspace_id
    if name == DEFAULT_WORKSPACE:
        raise Refusal(Code.INVALID_ARGUMENT, "The default workspace stays. Remove its projects instead.")
    doomed = visible(backend, caller)
    if doomed and not arguments.delete_notes:
        message = f"Workspace {name} has {len(doomed)} projects. Add --delete-notes to lose them."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    for project in doomed:
        remove_project(backend, caller, RemoveProject(project=project.id, delete_notes=True))
    with changing_access(backend, caller) as connection:
        if connection.scalar(select(projects.c.id).where(projects.c.workspace_id == workspace_id).limit(1)):
            raise Refusal(Code.UNAVAILABLE, f"A project was added to {name} meanwhile. Run this again.")
        connection.execute(delete(workspaces).where(workspaces.c.id == workspace_id))
    # Its audit trail has gone with it.
    log.info("Workspace %s was removed by %s with key %s", name, caller.member.name, caller.credential.id)
    return Done(message=f"Removed workspace {name}, with its projects, members and keys.")


def add_workspace(connection: Connection, name: str) -> bool:
    new = upsert(connection, workspaces).values(id=new_id(), name=name, created_at=now())
    workspace_id = connection.scalar(new.on_conflict_do_nothing().returning(workspaces.c.id))
    if workspace_id:
        member = {"id": new_id(), "workspace_id": workspace_id, "name": ADMINISTRATOR, "role": "owner"}
        connection.execute(insert(members), {**member, "created_at": now()})
    return bool(workspace_id)


def administrator_of(connection: Connection, name: str) -> Membership:
    return memberships(connection, workspaces.c.name == name, members.c.name == ADMINISTRATOR)[0]


def _configure(
    connection: Connection, caller: Caller, arguments: accounts.WorkspaceSettings
) -> accounts.Workspace:
    name, workspace_id = caller.member.workspace, caller.member.workspace_id
    if arguments.quota is not None:
        quota = None if arguments.quota == "none" else int(arguments.quota)
        connection.execute(
            update(workspaces).where(workspaces.c.id == workspace_id).values(quota_bytes=quota)
        )
        record(connection, caller.scope, "set the quota of", name, str(arguments.quota))
    if arguments.email_domains is not None or arguments.domain_role:
        _set_domains(connection, caller, arguments)
    return _describe(connection, caller)


def _set_domains(connection: Connection, caller: Caller, arguments: accounts.WorkspaceSettings) -> None:
    workspace_id, role = caller.member.workspace_id, arguments.domain_role or "viewer"
    mine = delete(email_domains).where(email_domains.c.workspace_id == workspace_id)
    before = connection.scalars(mine.returning(email_domains.c.domain)).all()
    given = before if arguments.email_domains is None else arguments.email_domains
    domains = sorted({domain.strip().removeprefix("@").lower() for domain in given})
    if arguments.domain_role and not domains:
        raise Refusal(Code.INVALID_ARGUMENT, "That role is for an email domain. Add --email-domain.")
    for domain in domains:
        if not _DOMAIN.fullmatch(domain):
            raise Refusal(Code.INVALID_ARGUMENT, f"{domain!r} is no domain. Write it as example.com.")
        connection.execute(
            insert(email_domains), {"workspace_id": workspace_id, "domain": domain, "role": role}
        )
    detail = f"{', '.join(domains)} as {role}" if domains else "none"
    record(connection, caller.scope, "set the email domains of", caller.member.workspace, detail)


def _describe(connection: Connection, caller: Caller) -> accounts.Workspace:
    """The bytes stored include those of private projects, so only admins learn them."""
    mine = caller.member.workspace_id
    stored = select(func.coalesce(func.sum(projects.c.stored_bytes), 0)).where(
        projects.c.workspace_id == mine
    )
    domains = select(email_domains.c.domain, email_domains.c.role).where(email_domains.c.workspace_id == mine)
    return accounts.Workspace(
        name=caller.member.workspace,
        role=caller.member.role,
        quota_bytes=connection.scalar(select(workspaces.c.quota_bytes).where(workspaces.c.id == mine)),
        stored_bytes=connection.scalar(stored) if caller.is_admin else None,
        email_domains=dict(connection.execute(domains).all()) if caller.is_admin else {},
    )
