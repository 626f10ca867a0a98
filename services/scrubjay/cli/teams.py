"""The `workspace`, `member` and `audit` commands."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, WorkspaceOption, call
from scrubjay.cli.output import show

app = typer.Typer()
workspaces = typer.Typer(help="Create, list and remove workspaces.", no_args_is_help=True)
members = typer.Typer(help="Invite, list and remove members.", no_args_is_help=True)
app.add_typer(workspaces, name="workspace")
app.add_typer(members, name="member")

WorkspaceName = Annotated[str, typer.Argument(help="The workspace's name.")]
MemberName = Annotated[
    str, typer.Argument(help="An email address, or a name for someone who only uses keys.")
]
Quota = Annotated[str | None, typer.Option(help="The most that it may store, such as 10GB, or none.")]
Domains = Annotated[
    list[str] | None,
    typer.Option(
        "--email-domain", help="Whoever signs in from here joins. Repeat it for several; none clears."
    ),
]
DomainRole = Annotated[str | None, typer.Option(help="The role that they get: viewer (default) or editor.")]


@workspaces.command("create")
def create_workspace(
    name: WorkspaceName,
    quota: Quota = None,
    domains: Domains = None,
    domain_role: DomainRole = None,
    as_json: JsonOption = False,
) -> None:
    """Create a workspace. It shares nothing with the others."""
    from scrubjay.api.accounts import CREATE_WORKSPACE

    show(
        call(CREATE_WORKSPACE, name=name, quota=quota, email_domains=domains, domain_role=domain_role),
        as_json,
    )


@workspaces.command("set")
def set_workspace(
    name: WorkspaceName,
    quota: Quota = None,
    domains: Domains = None,
    domain_role: DomainRole = None,
    as_json: JsonOption = False,
) -> None:
    """Change a workspace's quota, or replace its email domains."""
    from scrubjay.api.accounts import SET_WORKSPACE

    domains = [] if domains == ["none"] else domains
    show(call(SET_WORKSPACE, name=name, quota=quota, email_domains=domains, domain_role=domain_role), as_json)


@workspaces.command("list")
def list_workspaces(as_json: JsonOption = False) -> None:
    """List your workspaces, the usual one first."""
    from scrubjay.api.accounts import LIST_WORKSPACES

    show(call(LIST_WORKSPACES), as_json)


@workspaces.command("remove")
def remove_workspace(
    name: WorkspaceName,
    delete_notes: Annotated[
        bool, typer.Option("--delete-notes", help="Needed when it has projects.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Remove a workspace with its projects, history, members and keys."""
    from scrubjay.api.accounts import REMOVE_WORKSPACE

    show(call(REMOVE_WORKSPACE, name=name, delete_notes=delete_notes), as_json)


@members.command("add")
def add_member(
    name: MemberName,
    role: Annotated[str | None, typer.Option(help="viewer, editor (default), admin or owner.")] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Invite someone, or change their role. No mail is sent."""
    from scrubjay.api.accounts import ADD_MEMBER

    show(call(ADD_MEMBER, name=name, role=role, workspace=workspace), as_json)


@members.command("list")
def list_members(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the members and their roles."""
    from scrubjay.api.accounts import LIST_MEMBERS

    show(call(LIST_MEMBERS, workspace=workspace), as_json)


@members.command("remove")
def remove_member(name: MemberName, workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """Remove a member, and revoke their keys and share links. What they wrote stays."""
    from scrubjay.api.accounts import REMOVE_MEMBER

    show(call(REMOVE_MEMBER, name=name, workspace=workspace), as_json)


@app.command()
def audit(
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    kind: Annotated[str | None, typer.Option(help="access, notes or all (default).")] = None,
    since: Annotated[str | None, typer.Option(help="Such as 12h, yesterday or a date. Default: 30d.")] = None,
    member: Annotated[str | None, typer.Option(help="Only what this member did.")] = None,
    key: Annotated[str | None, typer.Option(help="Only what was done with this key, by name or id.")] = None,
    page: int = 1,
    page_size: int = 50,
    as_json: JsonOption = False,
) -> None:
    """Show who changed notes and who changed access, newest first."""
    from scrubjay.api.audit import AUDIT

    chosen = {"project": project, "kind": kind, "since": since, "member": member, "key": key}
    show(call(AUDIT, workspace=workspace, page=page, page_size=page_size, **chosen), as_json)
