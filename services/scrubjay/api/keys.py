"""API keys."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from scrubjay.api.accounts import MemberName, ShortName
from scrubjay.api.base import InWorkspace, Name, Operation, Reply, Rights
from scrubjay.api.health import Done
from scrubjay.api.since import EXPIRES


class CreateKey(InWorkspace):
    name: ShortName
    member: MemberName | None = Field(default=None, description="Its owner. Left out, the caller.")
    # Real lists, since an empty string would be read as no limit.
    projects: list[Name] = Field(default=[], max_length=100, description="Only these projects.")
    folders: list[Name] = Field(default=[], max_length=50, description="Only these folders, in each project.")
    read_only: bool = False
    manage: bool = Field(
        default=False, description="For a person: it may manage access, as their role allows."
    )
    expires: ShortName = Field(default="1 year", description=EXPIRES)
    rate_limit: int | None = Field(default=None, gt=0, lt=2**31, description="Requests a minute.")


class Key(Reply):
    id: str
    name: str
    member: str
    workspace: str
    rights: Rights
    projects: list[str]
    folders: list[str]
    rate_limit: int | None
    state: Literal["active", "expired", "revoked"]
    created_at: str
    expires_at: str | None

    def limits(self) -> str:
        return ", ".join([self.rights, *self.projects, *(f"{folder}/" for folder in self.folders)])

    def as_text(self) -> str:
        ends = f"expires {self.expires_at[:16]}" if self.expires_at else "never expires"
        state = ends if self.state == "active" else self.state
        return f"{self.id}  {self.name}  of {self.member} in {self.workspace}  [{self.limits()}]  {state}"


class NewKey(Key):
    key: str = Field(description="Only its hash is stored, so it is never shown again.")

    def as_text(self) -> str:
        return f"{super().as_text()}\nCopy the key now. It is never shown again.\n{self.key}"


class ListKeys(InWorkspace):
    all: bool = Field(default=False, description="Expired and revoked keys too.")


class Keys(Reply):
    results: list[Key]

    def as_text(self) -> str:
        return "\n".join(key.as_text() for key in self.results) or "There are none."


class RevokeKey(InWorkspace):
    key: ShortName = Field(description="Its id, its name, or the key itself.")


CREATE_KEY = Operation("create_key", CreateKey, NewKey, "Make an API key.", needs="manage")
LIST_KEYS = Operation(
    "list_keys",
    ListKeys,
    Keys,
    "List the caller's keys, or all for an admin.",
    read_only=True,
    needs="manage",
)
REVOKE_KEY = Operation(
    "revoke_key", RevokeKey, Done, "Revoke a key, and the keys and links that it made.", needs="manage"
)
