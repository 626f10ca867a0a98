"""The blobs and the journal behind every ingest call, and the one way to change them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import TypeVar

from google.protobuf.message import Message
from sqlalchemy import bindparam, insert, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import Project, find_project, require_changeable, require_write
from scrubjay.catalog.tables import requests
from scrubjay.ingest.changeset import Changeset
from scrubjay.rpc.v1 import history_pb2 as history
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.rpc.v1.tidying_pb2 import ApplyTidyRequest
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.bus import Bus
from scrubjay.runtime.events import announce
from scrubjay.runtime.settings import Settings

Mutation = (
    pb.WriteRequest
    | pb.EditRequest
    | pb.RememberRequest
    | pb.MoveRequest
    | pb.DeleteRequest
    | pb.CommitRequest
    | history.RestoreVersionRequest
    | history.UndoRequest
    | history.CreateSnapshotRequest
    | history.DeleteSnapshotRequest
    | history.RestoreSnapshotRequest
    | history.PurgeRequest
    | ApplyTidyRequest
)
Response = TypeVar("Response", bound=Message)

# A commit of more files or more text than this takes the bulk lane.
_FEW_FILES = 16
_FEW_BYTES = 1024 * 1024

_EARLIER = select(requests.c.fingerprint, requests.c.response).where(
    requests.c.project_id == bindparam("project_id"), requests.c.id == bindparam("id")
)
_RECORD = insert(requests)


@dataclass(frozen=True)
class Store:
    catalog: Catalog
    blobs: Blobs
    bus: Bus
    settings: Settings

    def project(self, scope: Scope, name: str) -> Project:
        with self.catalog.reading() as connection:
            return find_project(connection, scope, name)

    def commit(
        self,
        request: Mutation,
        response_type: type[Response],
        apply: Callable[[Changeset], Response],
        bulk: bool = False,
    ) -> Response:
        """Run `apply` on the project's head, all or nothing. A repeated request gets its first response."""
        require_write(request.scope)
        fingerprint = _fingerprint(request)
        with self.catalog.writing(bulk=bulk) as connection:
            project = find_project(
                connection, request.scope, request.project, getattr(request, "identifier", "")
            )
            if not _suits_read_only(request):
                require_changeable(project)
            changes = Changeset(connection, project, request.scope, self.blobs, self.settings)
            this_request = {"project_id": project.id, "id": request.request_id}
            if earlier := connection.execute(_EARLIER, this_request).first():
                if earlier.fingerprint != fingerprint:
                    raise used_request_id(request.request_id)
                return response_type.FromString(earlier.response)
            response = apply(changes)
            if getattr(request, "dry_run", False):
                connection.rollback()
                return response
            bulk = bulk or len(changes.file_ids) > _FEW_FILES or changes.note_bytes > _FEW_BYTES
            changes.record(request.request_id, bulk)
            connection.execute(
                _RECORD,
                {**this_request, "fingerprint": fingerprint, "response": response.SerializeToString()},
            )
        announce(self.bus, [Stage.PARSE], project.workspace_id, changes.file_ids, bulk)
        return response


def used_request_id(request_id: str) -> Refusal:
    return Refusal(
        Code.INVALID_ARGUMENT, f"request_id {request_id} was used for another change. Use a new one."
    )


def _suits_read_only(request: Mutation) -> bool:
    """The folder's own changes, marks in the journal, and the removal of a secret."""
    if isinstance(request, pb.CommitRequest):
        return request.mirror
    return isinstance(
        request, history.CreateSnapshotRequest | history.DeleteSnapshotRequest | history.PurgeRequest
    )


def _fingerprint(request: Mutation) -> str:
    """A retry may come through another client, which may spell the project or order keys differently."""
    change = copy(request)
    change.ClearField("scope")
    change.ClearField("project")
    # The first response may name files that only a caller with the same folders may see.
    change.scope.folders.extend(request.scope.folders)
    if isinstance(change, pb.WriteRequest | pb.EditRequest) and change.metadata:
        change.metadata = json.dumps(json.loads(change.metadata), sort_keys=True)
    if isinstance(change, history.UndoRequest):
        # `2h` is a later moment each time that it is sent.
        change.ClearField("since")
    if isinstance(change, ApplyTidyRequest):
        change.ClearField("plans")
    return hashlib.sha256(
        change.DESCRIPTOR.name.encode() + change.SerializeToString(deterministic=True)
    ).hexdigest()
