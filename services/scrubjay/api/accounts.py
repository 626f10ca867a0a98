"""Workspaces, their members, and who may see each project."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import ByteSize, Field

from scrubjay.api.base import Arguments, InWorkspace, Name, Names, Operation, Reply
from scrubjay.api.health import Done

# The member of every workspace that the server's own keys act as.
ADMINISTRATOR = "admin"

Role = Literal["viewer", "editor", "admin", "owner"]
# Basic Memory's `shared` is a private project that has been shared.
Visibility = Literal["workspace", "private", "shared"]
ShortName = Annotated[Name, Field(min_length=1, max_length=100)]
MemberName = Annotated[Name, Field(min_length=1, max_length=254, description="An email address, or a name.")]


class Whoami(Reply):
    member: str
    workspace: str
    role: Role
    key: str
    read_only: bool
    manages: bool = Field(description="Whether it may manage access, as far as the role allows.")
    runs_server: bool = Field(default=False, description="Whether it is the server's administrator.")
    workspaces: list[str]
    folders: list[str] = Field(default=[], description="The folders that the key is limited to, if any.")

    def as_text(self) -> str:
        rights = "read-only" if self.read_only else "manages access" if self.manages else "reads and writes"
        others = [name for name in self.workspaces if name != self.workspace]
        also = f"\nAlso in: {', '.join(others)}" if others else ""
        return f"{self.member}, {self.role} of {self.workspace}, through {self.key} ({rights}){also}"


class WorkspaceSettings(Arguments):
    name: ShortName
    quota: Annotated[ByteSize, Field(le=2**62)] | Literal["none"] | None = Field(
        default=None, description="The most that it may store, such as 10GB."
    )
    email_domains: Names | None = Field(
        default=None, max_length=100, description="Whoever signs in from one of these becomes a member."
    )
    domain_role: Literal["viewer", "editor"] | None = Field(
        default=None, description="The role that they get. With new domains, viewer unless given."
    )


class RemoveWorkspace(Arguments):
    name: ShortName
    delete_notes: bool = Field(default=False, description="Needed when it still has projects.")


class Workspace(Reply):
    name: str
    role: Role = Field(description="The caller's.")
    quota_bytes: int | None
    stored_bytes: int | None = Field(description="With every old version. Only administrators are told.")
    email_domains: dict[str, Role]

    def as_text(self) -> str:
        parts = [f"{self.name} ({self.role})"]
        if self.stored_bytes is not None:
            quota = "" if self.quota_bytes is None else f" of {_size(self.quota_bytes)}"
            parts.append(f"{_size(self.stored_bytes)}{quota} stored")
        return "  ".join(
            parts + [f"@{domain} joins as {role}" for domain, role in self.email_domains.items()]
        )


class Workspaces(Reply):
    results: list[Workspace]

    def as_text(self) -> str:
        return "\n".join(workspace.as_text() for workspace in self.results)


class NamedMember(InWorkspace):
    name: MemberName


class AddMember(NamedMember):
    role: Role | None = Field(default=None, description="Left out, a new member is an editor.")


class Member(Reply):
    name: str
    workspace: str
    role: Role
    has_signed_in: bool
    created_at: str

    def as_text(self) -> str:
        invited = "  (has not signed in)" if "@" in self.name and not self.has_signed_in else ""
        return f"{self.name}  {self.role} of {self.workspace}{invited}"


class Members(Reply):
    results: list[Member]

    def as_text(self) -> str:
        return "\n".join(member.as_text() for member in self.results)


class ShareProject(InWorkspace):
    project: Name = Field(min_length=1)
    visibility: Visibility | None = None
    add: Names = Field(default=[], max_length=500, description="Members who may see it while it is private.")
    remove: Names = Field(default=[], max_length=500)


class ProjectAccess(Reply):
    project: str
    visibility: Literal["workspace", "private"]
    members: list[str]

    def as_text(self) -> str:
        if self.visibility == "workspace":
            return f"{self.project} is visible to the whole workspace."
        return f"{self.project} is private to: {', '.join([*self.members, 'owners and admins'])}."


def _size(count: int) -> str:
    return ByteSize(count).human_readable(decimal=True, separator=" ")


WHOAMI = Operation("whoami", InWorkspace, Whoami, "Say who is calling, and with what rights.", read_only=True)
LIST_WORKSPACES = Operation(
    "list_workspaces", Arguments, Workspaces, "List the caller's workspaces.", read_only=True
)
CREATE_WORKSPACE = Operation(
    "create_workspace", WorkspaceSettings, Workspace, "Create a workspace.", needs="manage"
)
SET_WORKSPACE = Operation(
    "set_workspace", WorkspaceSettings, Workspace, "Change a workspace's quota or domains.", needs="manage"
)
REMOVE_WORKSPACE = Operation(
    "remove_workspace",
    RemoveWorkspace,
    Done,
    "Remove a workspace with its projects, members and keys.",
    destructive=True,
    needs="manage",
)
LIST_MEMBERS = Operation(
    "list_members", InWorkspace, Members, "List a workspace's members.", read_only=True, needs="manage"
)
ADD_MEMBER = Operation(
    "add_member", AddMember, Member, "Invite a member, or change their role.", needs="manage"
)
REMOVE_MEMBER = Operation(
    "remove_member", NamedMember, Done, "Remove a member, with their keys and links.", needs="manage"
)
SHARE_PROJECT = Operation(
    "share_project", ShareProject, ProjectAccess, "Show or change who sees a project.", needs="manage"
)
