"""Who is calling, and the scope that this gives them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

from scrubjay.api.accounts import Role
from scrubjay.api.base import Rights
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.sign_in.issuer import Identity
from scrubjay.rpc.v1.common_pb2 import Scope

DEFAULT_WORKSPACE = "default"

_LACKING: dict[Rights, str] = {
    "read": "This sign-in was granted no access to notes. Connect again, and allow it.",
    "write": "This connection is read-only. Writing needs a key or sign-in that may write.",
    "manage": "This connection may not manage access. Sign in, or use a key made with --manage.",
}


def ranks_at_least(role: Role, least: Role) -> bool:
    return get_args(Role).index(role) >= get_args(Role).index(least)


class Membership(NamedTuple):
    id: str
    name: str
    role: Role
    workspace_id: str
    workspace: str


@dataclass(frozen=True)
class Credential:
    """What a key or token stands for now. It can only narrow its owner's role."""

    id: str
    name: str
    rights: Rights | None
    # The usual one first. The server's own keys list only that, and are in every other workspace too.
    memberships: tuple[Membership, ...]
    project_ids: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    # Seconds since 1970.
    expires_at: float | None = None
    # Requests a minute.
    rate_limit: int | None = None
    # Whom the issuer vouched for, unless this is a key.
    person: Identity | None = None
    runs_server: bool = False
    # The embedded server's local key, which alone may name folders on the server's disk.
    is_local: bool = False
    # A browser's cookie, which stands for the key or person that signed in.
    is_session: bool = False

    @property
    def is_token(self) -> bool:
        return self.person is not None


@dataclass(frozen=True)
class Caller:
    credential: Credential
    # The workspace that this call is about, and the one that a bare project name means.
    member: Membership
    usual: Membership
    only_project: str = ""
    read_only: bool = False
    agent: str = ""
    request_id: str = ""
    # The address that the caller reached us by.
    base_url: str = ""

    @property
    def is_local(self) -> bool:
        """Not for the local key's session, since browsers send its cookie to every port of the machine."""
        return self.credential.is_local and not self.credential.is_session

    @cached_property
    def scope(self) -> Scope:
        credential, member = self.credential, self.member
        # An admin's agent gets into a private project only if its key names it, or it is shared with them.
        is_meant = credential.rights == "manage" or bool(credential.project_ids)
        return Scope(
            workspace_id=member.workspace_id,
            only_project=self.only_project,
            can_write=self.may("write") and ranks_at_least(member.role, "editor"),
            author=member.name,
            agent=self.agent,
            key=credential.name,
            key_id=credential.id,
            member_id=member.id,
            sees_private=is_meant and ranks_at_least(member.role, "admin"),
            project_ids=credential.project_ids,
            folders=credential.folders,
            is_elsewhere=member.id != self.usual.id,
        )

    @property
    def is_admin(self) -> bool:
        return self.may("manage") and ranks_at_least(self.member.role, "admin")

    def may(self, needed: Rights) -> bool:
        """As far as the credential and the connection go. The member's role is another matter."""
        narrowed = {"read": False, "write": self.read_only, "manage": self.read_only or self.only_project}
        return self._holds(needed) and not narrowed[needed]

    def require(self, needed: Rights) -> None:
        if not self.may(needed):
            # `needs` becomes an OAuth challenge, which helps only when it is the token that falls short.
            details = {} if self._holds(needed) else {"needs": needed}
            raise Refusal(Code.FORBIDDEN, _LACKING[needed], **details)

    def require_role(self, least: Role) -> None:
        if not ranks_at_least(self.member.role, least):
            member = self.member
            message = (
                f"That takes the role {least}, and {member.name} is {member.role} of {member.workspace}."
            )
            raise Refusal(Code.FORBIDDEN, message)

    def require_server(self) -> None:
        if not self.credential.runs_server:
            raise Refusal(Code.FORBIDDEN, "Only the server's administrator can, with SCRUBJAY_ADMIN_KEY.")

    def _holds(self, needed: Rights) -> bool:
        order, held = get_args(Rights), self.credential.rights
        return held is not None and order.index(held) >= order.index(needed)


def agent_name(text: str) -> str:
    return text.replace("\0", "\ufffd")[:200]
