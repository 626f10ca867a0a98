"""Makes a new project from an archive. Nothing that the sender says it has checked is believed."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing

from sqlalchemy import Connection, exists, insert, select
from sqlalchemy.exc import IntegrityError

from scrubjay.api.errors import Code, Refusal
from scrubjay.archive.reading import Reader
from scrubjay.catalog.backlog import Stage, enqueue_projects
from scrubjay.catalog.scope import find_project, keeps_a_grant, visible_projects
from scrubjay.catalog.tables import grants, projects, removed_projects
from scrubjay.catalog.values import batches, new_id
from scrubjay.ingest import usage
from scrubjay.ingest.backups import claims
from scrubjay.ingest.backups.draft import Draft
from scrubjay.ingest.projects import checked_name, take_workspace
from scrubjay.ingest.store import Store
from scrubjay.notes.paths import digest, slugify
from scrubjay.rpc.v1 import backup_pb2 as pb

# How long a project that has only just been removed may take to leave the stores.
_FORGETTING_SECONDS = 20


def restore(store: Store, requests: Iterator[pb.RestoreProjectRequest]) -> pb.RestoreProjectResponse:
    request = next(requests)
    with closing(Draft(store, Reader(each.chunk for each in requests))) as draft:
        draft.read_records()
        restore = _Restore(store, request, draft)
        rehearsal = restore.rehearse()
        return rehearsal if request.dry_run or rehearsal.is_repeat else restore.run()


class _Restore:
    def __init__(self, store: Store, request: pb.RestoreProjectRequest, draft: Draft) -> None:
        self._store, self._scope, self._draft, self._was = store, request.scope, draft, draft.project
        self._name = checked_name(request.name or self._was.name)
        self._is_private = self._was.is_private or request.make_private
        self._request_id = f"restore {draft.fingerprint}"
        # For anyone else an old id would be a way to draw in the folders that still sync with it.
        self._is_recovery = (
            bool(request.recovered_workspace)
            and request.recovered_workspace == self._was.workspace
            and self._name == self._was.name
        )

    def rehearse(self) -> pb.RestoreProjectResponse:
        """Meets every refusal that the commit would, before a blob is stored."""
        if not self._scope.workspace_id:
            return self._response("", self._is_private)
        with self._store.catalog.writing(durable=False) as connection:
            response = self._earlier(connection) or self._add_project(connection, new_id())
            connection.rollback()
        if not response.is_repeat:
            with self._store.catalog.reading() as connection:
                response.id, response.new_ids = "", len(self._draft.taken_ids(connection))
        return response

    def run(self) -> pb.RestoreProjectResponse:
        project_id = self._was.id if self._is_recovery and self._is_id_free() else new_id()
        clash = Refusal(
            Code.REVISION_CONFLICT, f"Another restore of {self._name} got in between. Run it again."
        )
        with claims.claiming(self._store, project_id) as attempt:
            self._draft.store_blobs(project_id, slugify(self._name))
            try:
                with self._store.catalog.writing() as connection:
                    if self._earlier(connection) or not claims.end(connection, attempt):
                        raise clash
                    new_ids = {each: new_id() for each in self._draft.taken_ids(connection)}
                    response = self._add_project(connection, project_id)
                    self._draft.insert(connection, project_id, new_ids)
                    enqueue_projects(connection, Stage.PARSE, [project_id])
            except IntegrityError:
                raise clash from None
        response.new_ids = len(new_ids)
        return response

    def _earlier(self, connection: Connection) -> pb.RestoreProjectResponse | None:
        """Takes the workspace's lock, and refuses a name that anything but this very restore has."""
        take_workspace(connection, self._scope)
        named = select(projects).filter_by(workspace_id=self._scope.workspace_id, slug=slugify(self._name))
        if (found := connection.execute(named).first()) is None:
            return None
        is_in_sight = any(each.id == found.id for each in visible_projects(connection, self._scope))
        if found.request_id != self._request_id or not is_in_sight:
            raise Refusal(
                Code.ALREADY_EXISTS,
                f"Project {self._name} already exists, and a restore replaces nothing. Restore it beside "
                "that one with --project NAME --as NEW_NAME, or choose the others with --project.",
            )
        return self._response(found.id, found.is_private, is_repeat=True)

    def _add_project(self, connection: Connection, project_id: str) -> pb.RestoreProjectResponse:
        scope, was = self._scope, self._was
        has_default = exists().where(projects.c.workspace_id == scope.workspace_id, projects.c.is_default)
        row = {"id": project_id, "workspace_id": scope.workspace_id, "name": self._name}
        row |= {"slug": slugify(self._name), "creator_id": scope.member_id, "request_id": self._request_id}
        state = {"epoch": new_id(), "seq": was.revisions, "stored_bytes": 0, "created_at": was.created_at}
        marks = {"is_private": self._is_private, "is_read_only": was.is_read_only}
        row |= {"include_globs": "\n".join(was.include), "exclude_globs": "\n".join(was.exclude)}
        is_default = self._is_recovery and was.is_default and not connection.scalar(select(has_default))
        connection.execute(insert(projects), {**row, **state, **marks, "is_default": is_default})
        if self._is_private and keeps_a_grant(scope):
            connection.execute(insert(grants), {"project_id": project_id, "member_id": scope.member_id})
        project = find_project(connection, scope, project_id)
        if not self._is_recovery:
            # A quota may have been lowered since these bytes came, which must not stop a recovery.
            needed = sum(self._draft.journal.blobs.values())
            usage.require_room(project, needed, usage.room_left(connection, project))
        for batch in batches(self._draft.journal.blobs.items(), 2000):
            usage.charge(connection, project, dict(batch), enforce=False)
        return self._response(project_id, self._is_private)

    def _is_id_free(self) -> bool:
        """While a store has yet to forget a removed project, it would forget the restored one with it."""
        deadline = time.monotonic() + _FORGETTING_SECONDS
        while time.monotonic() < deadline:
            with self._store.catalog.reading() as connection:
                if connection.scalar(select(projects.c.id).filter_by(id=self._was.id)):
                    return False
                if not connection.scalar(select(removed_projects.c.id).filter_by(id=self._was.id).limit(1)):
                    return True
            time.sleep(0.05)
        message = f"The removal of {self._name} has not reached every store. Wait, or restore it with --as."
        raise Refusal(Code.UNAVAILABLE, message)

    def _response(
        self, project_id: str, is_private: bool, is_repeat: bool = False
    ) -> pb.RestoreProjectResponse:
        access = self._was.access if self._is_recovery and project_id == self._was.id else None
        return pb.RestoreProjectResponse(
            id=project_id,
            name=self._name,
            is_private=is_private,
            is_repeat=is_repeat,
            revisions=self._was.revisions,
            event_id=digest(project_id + self._request_id, 16),
            access=access.model_dump_json() if access else "",
        )
