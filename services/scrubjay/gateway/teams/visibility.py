"""Whether a project is private, and the members that it is shared with."""

from __future__ import annotations

from sqlalchemy import delete, select, update

from scrubjay.api import accounts
from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.database import upsert
from scrubjay.catalog.scope import find_project, keeps_a_grant
from scrubjay.catalog.tables import grants, members, projects
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.project_access import require_manager
from scrubjay.gateway.teams.audit import changing_access, record
from scrubjay.gateway.teams.members import named


def share_project(
    backend: Backend, caller: Caller, arguments: accounts.ShareProject
) -> accounts.ProjectAccess:
    with changing_access(backend, caller) as connection:
        project = find_project(connection, caller.scope, arguments.project)
        require_manager(caller, project)
        is_private = (
            project.is_private if arguments.visibility is None else arguments.visibility != "workspace"
        )
        if (arguments.add or arguments.remove) and not is_private:
            message = (
                f"Everyone in the workspace sees {project.name}. Add --visibility private to choose who."
            )
            raise Refusal(Code.INVALID_ARGUMENT, message)
        added = list(arguments.add)
        if is_private != project.is_private:
            connection.execute(
                update(projects).where(projects.c.id == project.id).values(is_private=is_private)
            )
            seen_by = "private" if is_private else "workspace"
            record(connection, caller.scope, "set the visibility of", project.own_name, seen_by)
            added += [caller.member.name] if is_private and keeps_a_grant(caller.scope) else []
        for member in (named(connection, caller, name) for name in added):
            grant = upsert(connection, grants).values(project_id=project.id, member_id=member.id)
            if connection.scalar(grant.on_conflict_do_nothing().returning(grants.c.member_id)):
                record(connection, caller.scope, "shared project", project.own_name, f"with {member.name}")
        for member in (named(connection, caller, name) for name in arguments.remove):
            if connection.execute(
                delete(grants).filter_by(project_id=project.id, member_id=member.id)
            ).rowcount:
                record(connection, caller.scope, "unshared project", project.own_name, f"with {member.name}")
        granted = select(members.c.name).join(grants).where(grants.c.project_id == project.id)
        return accounts.ProjectAccess(
            project=project.name,
            visibility="private" if is_private else "workspace",
            members=list(connection.scalars(granted.order_by(members.c.name))) if is_private else [],
        )
