"""Brings back a workspace's members, keys and audit trail: never into one that is in use.

Otherwise anyone who hands the administrator a backup could have their own keys made an owner's.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from sqlalchemy import Connection, delete, exists, insert, select, update
from sqlalchemy.exc import IntegrityError

from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.api.backups import RestoreAccounts, RestoredAccounts, State
from scrubjay.api.errors import Code, Refusal
from scrubjay.archive.errors import Damaged
from scrubjay.archive.reading import Reader
from scrubjay.archive.records import Workspace
from scrubjay.catalog.scope import lock_workspace
from scrubjay.catalog.tables import access_changes, email_domains, keys, members, projects, workspaces
from scrubjay.catalog.values import batches, new_id
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.teams.audit import record
from scrubjay.gateway.teams.workspaces import add_workspace, administrator_of
from scrubjay.notes.paths import digest, slugify
from scrubjay.runtime.spool import Spool


def restore(
    backend: Backend, caller: Caller, arguments: RestoreAccounts, chunks: Iterable[bytes]
) -> RestoredAccounts:
    caller.require_server()
    reader = Reader(chunks)
    part = reader.only_part("workspaces")
    workspace = reader.workspace(part)
    if "/" in workspace.name or slugify(workspace.name) != workspace.name:
        raise Damaged(f"no workspace can be called {workspace.name[:200]!r}")
    with closing(Spool()) as audit:
        for batch in batches(reader.audit(part)):
            audit.add_rows(each.model_dump() for each in batch)
        reader.end()
        try:
            with backend.catalog.writing() as connection:
                state = _apply(connection, caller, workspace, audit)
                if arguments.dry_run:
                    connection.rollback()
        except IntegrityError:
            message = f"This server has members or keys of {workspace.name} in another workspace."
            raise Refusal(Code.ALREADY_EXISTS, f"{message} Restore only projects, with --project.") from None
    return RestoredAccounts(
        workspace=workspace.name,
        state="would be restored" if arguments.dry_run and state == "restored" else state,
        members=sum(each.role is not None for each in workspace.members),
        keys=sum(each.revoked_at is None for each in workspace.keys),
    )


def _apply(connection: Connection, caller: Caller, workspace: Workspace, audit: Spool) -> State:
    add_workspace(connection, workspace.name)
    caller = replace(caller, member=administrator_of(connection, workspace.name))
    mine = {"workspace_id": caller.member.workspace_id}
    lock_workspace(connection, caller.member.workspace_id)
    event_id = digest(caller.member.workspace_id + workspace.model_dump_json(), 16)
    if connection.scalar(select(access_changes.c.id).filter_by(id=event_id)):
        return "restored earlier"
    if _is_in_use(connection, caller):
        return "left out"
    quota = update(workspaces).filter_by(id=caller.member.workspace_id)
    connection.execute(quota.values(quota_bytes=workspace.quota_bytes))
    connection.execute(delete(email_domains).filter_by(**mine))
    for domain, role in workspace.email_domains.items():
        connection.execute(insert(email_domains), mine | {"domain": domain, "role": role})
    for person in (each for each in workspace.members if each.id != ADMINISTRATOR):
        connection.execute(insert(members), mine | person.model_dump())
    for key in workspace.keys:
        owner = caller.member.id if key.member_id == ADMINISTRATOR else key.member_id
        connection.execute(insert(keys), key.model_dump() | {"member_id": owner})
    for batch in batches(audit.rows()):
        connection.execute(insert(access_changes), [row | mine | {"id": new_id()} for row in batch])
    record(connection, caller.scope, "restored the accounts of", workspace.name, event_id=event_id)
    return "restored"


def _is_in_use(connection: Connection, administrator: Caller) -> bool:
    workspace_id, own_id = administrator.member.workspace_id, administrator.member.id
    has_projects = exists().where(projects.c.workspace_id == workspace_id)
    has_members = exists().where(members.c.workspace_id == workspace_id, members.c.id != own_id)
    return bool(
        connection.scalar(select(has_projects | has_members | exists().where(keys.c.member_id == own_id)))
    )
