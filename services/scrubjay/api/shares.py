"""Links that show one note to anyone who has them."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from scrubjay.api.accounts import ShortName
from scrubjay.api.base import Identifier, InProject, InWorkspace, Operation, Reply
from scrubjay.api.since import EXPIRES


class CreateShare(InProject, InWorkspace):
    identifier: Identifier
    expires: ShortName = Field(default="30d", description=EXPIRES)


class ListShares(InProject, InWorkspace):
    all: bool = Field(default=False, description="Expired and revoked links too.")


class SetShare(InWorkspace):
    id: ShortName
    state: Literal["active", "disabled", "revoked"] | None = Field(
        default=None, description="A disabled link can be made active again. A revoked one cannot."
    )
    expires: ShortName | None = Field(default=None, description=EXPIRES)


class Share(Reply):
    id: str
    project: str
    file_path: str | None = Field(description="Null once the note has been deleted.")
    member: str
    state: Literal["active", "disabled", "expired", "revoked"]
    created_at: str
    expires_at: str | None

    def standing(self) -> str:
        ends = f"expires {self.expires_at[:16]}" if self.expires_at else "never expires"
        return ends if self.state == "active" else self.state

    def as_text(self) -> str:
        return (
            f"{self.id}  {self.project}: {self.file_path or '(deleted)'}  by {self.member}  {self.standing()}"
        )


class NewShare(Share):
    url: str = Field(description="Only its hash is stored, so it is never shown again.")

    def as_text(self) -> str:
        return f"{super().as_text()}\nAnyone with this link can read the note. It is shown once.\n{self.url}"


class Shares(Reply):
    results: list[Share]

    def as_text(self) -> str:
        return "\n".join(share.as_text() for share in self.results) or "There are none."


CREATE_SHARE = Operation(
    "create_share", CreateShare, NewShare, "Make a public link to a note.", needs="manage"
)
LIST_SHARES = Operation(
    "list_shares",
    ListShares,
    Shares,
    "List the caller's links, or all for an admin.",
    read_only=True,
    needs="manage",
)
SET_SHARE = Operation(
    "set_share", SetShare, Share, "Disable, enable, extend or revoke a link.", needs="manage"
)
