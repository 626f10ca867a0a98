"""What a backup says, whatever the tables look like. A field that no reader may drop needs a new VERSION."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from scrubjay.api.accounts import MemberName, Role, ShortName
from scrubjay.api.base import Identifier, Name, Rights
from scrubjay.api.globs import Globs

FORMAT = "scrubjay-backup"
VERSION = 1

HEADER = "backup.json"
WORKSPACE, AUDIT = "workspace.json", "audit.jsonl"
PROJECT, REVISIONS, FILES, SNAPSHOTS = "project.json", "revisions.jsonl", "files.jsonl", "snapshots.jsonl"
BLOBS = "blobs/"

_EPOCH, _MICROSECOND = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)


def _from_iso(given: object) -> object:
    if not isinstance(given, str):
        return given
    if (moment := datetime.fromisoformat(given)).tzinfo is None:
        raise ValueError("a time needs its offset")
    return (moment - _EPOCH) // _MICROSECOND


def _to_iso(moment: int) -> str:
    return (_EPOCH + moment * _MICROSECOND).isoformat(timespec="microseconds")


# Microseconds since 1970, up to the year 9999.
Moment = Annotated[
    int,
    Field(ge=0, le=253_402_300_799_000_000),
    BeforeValidator(_from_iso),
    PlainSerializer(_to_iso, when_used="json"),
]
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, le=2**62)]
# The server's administrator has another id in every workspace and on every server.
MemberId = Id | Literal["admin"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Header(Record):
    format: str
    version: int
    scrubjay: Name
    created_at: Moment
    parts: list[Annotated[str, Field(pattern=r"^(workspaces|projects)/[0-9]{1,9}$")]]


class Origin(Record):
    author: Name
    agent: Name
    key: Name
    key_id: Name
    at: Moment


class Revision(Origin):
    seq: Count
    file_id: Id
    version: int
    action: Literal["created", "updated", "moved", "deleted"]
    path: Identifier
    # Empty once purged.
    checksum: Digest | Literal[""]
    size: Count
    is_pruned: bool
    request_id: Name

    @property
    def has_bytes(self) -> bool:
        return not self.is_pruned and self.action != "deleted"


class File(Record):
    id: Id
    path: Identifier
    checksum: Digest
    size: Count
    version: int
    created_at: Moment


class Snapshot(Origin):
    id: Id
    name: Name
    seq: Count


class Link(Record):
    id: Id
    digest: Digest
    file_id: Id
    member_id: MemberId
    key_id: ShortName
    state: Literal["active", "disabled", "revoked"]
    created_at: Moment
    expires_at: Moment | None


class Access(Record):
    creator_id: MemberId
    shared_with: list[MemberId]
    links: list[Link]


class Project(Record):
    id: Id
    workspace: Name
    name: Name
    is_default: bool
    is_private: bool
    is_read_only: bool
    include: Globs = []
    exclude: Globs = []
    created_at: Moment
    revisions: Count
    # Only in a backup by the server's administrator.
    access: Access | None = None


class Person(Record):
    id: MemberId
    name: MemberName
    # None once removed.
    role: Role | None
    identity: Name | None
    created_at: Moment


class Key(Record):
    id: Id
    digest: Digest
    member_id: MemberId
    name: Name
    parent_id: Id | None
    rights: Rights
    project_ids: list[Id]
    folders: list[Identifier]
    rate_limit: Annotated[int, Field(gt=0, lt=2**31)] | None
    created_at: Moment
    expires_at: Moment | None
    revoked_at: Moment | None


class Workspace(Record):
    name: Name
    quota_bytes: Count | None
    email_domains: dict[Name, Literal["viewer", "editor"]]
    members: list[Person]
    keys: list[Key]


class AccessChange(Origin):
    action: Name
    subject: Identifier
    detail: Identifier
