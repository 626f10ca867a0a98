"""Who changed notes, and who changed access."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from scrubjay.api.base import InWorkspace, Name, Operation, Page, Paged, Reply
from scrubjay.api.since import SINCE


class Audit(Paged, InWorkspace):
    kind: Literal["all", "access", "notes"] = "all"
    since: Name = Field(default="30d", description=SINCE)
    member: Name | None = None
    key: Name | None = Field(default=None, description="A key's name or id.")
    page_size: int = 50


class Event(Reply):
    at: str
    kind: Literal["access", "notes"]
    action: str
    subject: str = Field(description="A file's path, or the member, key, link or project that was changed.")
    detail: str = Field(description="For a file, its project.")
    author: str
    agent: str
    key: str
    key_id: str

    def as_text(self) -> str:
        through = ", ".join(filter(None, [self.key, self.agent]))
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.at[:19]}  {self.author} [{through}]  {self.action} {self.subject}{detail}"


class Events(Page):
    results: list[Event] = Field(description="Newest first.")

    def as_text(self) -> str:
        return "\n".join([event.as_text() for event in self.results] + self.more()) or "There are none."


AUDIT = Operation(
    "audit", Audit, Events, "List changes to notes and to access.", read_only=True, needs="manage"
)
