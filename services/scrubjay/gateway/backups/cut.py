"""The records of a backup, all from one snapshot of the catalog.

They wait on the local disk, so a slow download keeps no transaction open.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Select, select

from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.archive import records
from scrubjay.archive.container import Member
from scrubjay.catalog import tables
from scrubjay.catalog.scope import Project
from scrubjay.catalog.values import batches
from scrubjay.gateway.access import Caller
from scrubjay.runtime.spool import Spool


@dataclass
class Part:
    name: str
    caller: Caller
    members: list[Member] = field(default_factory=list)
    project_id: str = ""
    # How many of the cut's blobs, counted on from the part before, are this one's.
    blobs: int = 0


class Cut:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._records = Spool()
        self.blobs = Spool()

    def add_accounts(self, connection: Connection, caller: Caller) -> None:
        mine = {"workspace_id": caller.member.workspace_id}
        people = select(tables.members).filter_by(**mine).order_by(tables.members.c.name)
        keys = select(tables.keys).join(tables.members).filter_by(**mine).order_by(tables.keys.c.id)
        domains = select(tables.email_domains.c.domain, tables.email_domains.c.role).filter_by(**mine)
        quota = select(tables.workspaces.c.quota_bytes).filter_by(id=caller.member.workspace_id)
        workspace = records.Workspace(
            name=caller.member.workspace,
            quota_bytes=connection.scalar(quota),
            email_domains=dict(connection.execute(domains).all()),
            members=[records.Person(**_portable(caller, row, "id")) for row in _rows(connection, people)],
            keys=[records.Key(**_portable(caller, row, "member_id")) for row in _rows(connection, keys)],
        )
        audit = select(tables.access_changes).filter_by(**mine).order_by("at", "id")
        self._begin("workspaces", caller)
        self._add(records.WORKSPACE, [workspace])
        self._add(records.AUDIT, map(records.AccessChange.model_validate, _rows(connection, audit)))

    def add_project(self, connection: Connection, caller: Caller, project: Project) -> None:
        [row] = _rows(connection, select(tables.projects).filter_by(id=project.id))
        access = _access(connection, caller, project) if caller.credential.runs_server else None
        row |= {"include": project.include, "exclude": project.exclude}
        described = records.Project(**row, workspace=project.workspace, revisions=row["seq"], access=access)
        part = self._begin("projects", caller)
        part.project_id = project.id
        self._add(records.PROJECT, [described])
        kinds: Mapping[str, tuple[type[records.Record], Select[*tuple[Any, ...]]]] = {
            records.REVISIONS: (records.Revision, select(tables.revisions).order_by("seq")),
            records.FILES: (records.File, select(tables.files).order_by("path_key")),
            records.SNAPSHOTS: (records.Snapshot, select(tables.snapshots).order_by("at", "id")),
        }
        for name, (kind, every) in kinds.items():
            self._add(
                name, map(kind.model_validate, _rows(connection, every.filter_by(project_id=project.id)))
            )
        revision = tables.revisions.c
        needed = select(revision.checksum, revision.size).filter_by(project_id=project.id, is_pruned=False)
        needed = needed.where(revision.action != "deleted").distinct().order_by(revision.checksum)
        for batch in batches(_rows(connection, needed)):
            self.blobs.add_rows((blob["checksum"], blob["size"]) for blob in batch)
            part.blobs += len(batch)

    def close(self) -> None:
        self._records.close()
        self.blobs.close()

    def _begin(self, kind: str, caller: Caller) -> Part:
        self.parts.append(
            Part(f"{kind}/{1 + sum(each.name.startswith(kind) for each in self.parts)}", caller)
        )
        return self.parts[-1]

    def _add(self, name: str, lines: Iterable[records.Record]) -> None:
        start, part = self._records.size, self.parts[-1]
        for batch in batches(lines):
            self._records.write("".join(f"{line.model_dump_json()}\n" for line in batch).encode())
        end = self._records.size
        part.members.append(Member(f"{part.name}/{name}", end - start, self._records.chunks(start, end)))


def _access(connection: Connection, caller: Caller, project: Project) -> records.Access:
    granted = select(tables.grants).filter_by(project_id=project.id).order_by("member_id")
    links = select(tables.shares).filter_by(project_id=project.id).order_by("id")
    return records.Access(
        creator_id=_member_id(caller, project.creator_id),
        shared_with=[_member_id(caller, row["member_id"]) for row in _rows(connection, granted)],
        links=[records.Link(**_portable(caller, row, "member_id")) for row in _rows(connection, links)],
    )


def _member_id(administrator: Caller, member_id: str) -> str:
    return ADMINISTRATOR if member_id == administrator.member.id else member_id


def _portable(administrator: Caller, row: dict[str, Any], column: str) -> dict[str, Any]:
    return row | {column: _member_id(administrator, row[column])}


def _rows(connection: Connection, statement: Select[*tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    with connection.execute(statement.execution_options(yield_per=2000)) as rows:
        yield from (row._asdict() for row in rows)
