"""Has ingest restore one project, then records that, and gives a recovered one its grants and links."""

from __future__ import annotations

from collections.abc import Iterable

from sqlalchemy import Connection, select, update

from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.api.backups import RestoredProject, RestoreProject, State
from scrubjay.api.errors import Code, Refusal
from scrubjay.archive.records import Access
from scrubjay.catalog.database import upsert
from scrubjay.catalog.scope import lock_workspace
from scrubjay.catalog.tables import access_changes, grants, keys, members, projects, shares
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.streams import send_stream
from scrubjay.gateway.teams.audit import record
from scrubjay.notes.paths import slugify
from scrubjay.rpc.v1 import backup_pb2 as pb

_ACTION = "restored project"


def restore(
    backend: Backend, caller: Caller, arguments: RestoreProject, chunks: Iterable[bytes]
) -> RestoredProject:
    first = pb.RestoreProjectRequest(
        name=arguments.name or "", make_private=arguments.private, dry_run=arguments.dry_run
    )
    workspace = slugify(arguments.workspace or caller.member.workspace)
    # A dry run may be about a workspace that the same archive is yet to bring back.
    may_be_absent = arguments.dry_run and caller.credential.runs_server
    if not may_be_absent or any(
        each.member.workspace == workspace for each in backend.gate.everywhere(caller)
    ):
        caller = backend.gate.into(caller, workspace)
        caller.require_role("editor")
        first.scope.CopyFrom(caller.scope)
    if caller.credential.runs_server:
        first.recovered_workspace = workspace
    response = send_stream(backend.backups, backend.backups.stub.RestoreProject, first, chunks)
    state: State = "restored earlier" if response.is_repeat else "restored"
    if not arguments.dry_run:
        _finish(backend, caller, response)
    return RestoredProject(
        id=response.id or None,
        name=response.name,
        workspace=workspace,
        state=state if response.id else "would be restored",
        visibility="private" if response.is_private else "workspace",
        revisions=response.revisions,
        new_ids=response.new_ids,
    )


def _finish(backend: Backend, caller: Caller, restored: pb.RestoreProjectResponse) -> None:
    """Once for each restore: a repeat does it only if the first was cut off before it got here."""
    with backend.catalog.writing() as connection:
        lock_workspace(connection, caller.member.workspace_id)
        if not connection.scalar(select(projects.c.id).filter_by(id=restored.id)):
            raise Refusal(Code.NOT_FOUND, f"Project {restored.name} has just been removed.")
        if connection.scalar(select(access_changes.c.id).filter_by(id=restored.event_id)):
            return
        detail = f"revisions 1 to {restored.revisions}, by the authors that the backup names"
        record(connection, caller.scope, _ACTION, restored.name, detail, restored.event_id)
        if restored.access:
            _give_back(connection, caller, restored.id, Access.model_validate_json(restored.access))


def _give_back(connection: Connection, caller: Caller, project_id: str, access: Access) -> None:
    """Members are known by id, so a namesake on another server gets nothing."""
    current = select(members.c.id).filter_by(workspace_id=caller.member.workspace_id)
    known = {each: each for each in connection.scalars(current.where(members.c.role.is_not(None)))}
    known[ADMINISTRATOR] = caller.member.id
    if creator := known.get(access.creator_id):
        connection.execute(update(projects).filter_by(id=project_id).values(creator_id=creator))
    for member_id in filter(None, map(known.get, access.shared_with)):
        grant = upsert(connection, grants).values(project_id=project_id, member_id=member_id)
        connection.execute(grant.on_conflict_do_nothing())
    for link in (link for link in access.links if link.member_id in known):
        has_ended = connection.scalar(select(keys.c.revoked_at).filter_by(id=link.key_id))
        row = link.model_dump() | {"project_id": project_id, "member_id": known[link.member_id]}
        row |= {"state": "revoked"} if has_ended else {}
        connection.execute(upsert(connection, shares).values(row).on_conflict_do_nothing())
