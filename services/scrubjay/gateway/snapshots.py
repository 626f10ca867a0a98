"""The operations on snapshots."""

from __future__ import annotations

from scrubjay.api import snapshots
from scrubjay.api.history import Reversals
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, request_id
from scrubjay.gateway.messages import fields_of, require_page, to_request
from scrubjay.gateway.project_access import named_project
from scrubjay.gateway.writes import in_step
from scrubjay.rpc.v1 import history_pb2 as pb


def create(backend: Backend, caller: Caller, arguments: snapshots.CreateSnapshot) -> snapshots.Snapshot:
    request = to_request(
        pb.CreateSnapshotRequest, caller, arguments, request_id=request_id(caller, arguments)
    )
    with in_step(backend, named_project(backend, caller, arguments.project).id):
        response = backend.mutate(backend.ingest.stub.CreateSnapshot, request, request.request_id)
    return snapshots.Snapshot(**fields_of(response))


def list_all(backend: Backend, caller: Caller, arguments: snapshots.ListSnapshots) -> snapshots.Snapshots:
    require_page(arguments, backend.settings)
    request = to_request(pb.ListSnapshotsRequest, caller, arguments)
    response = backend.ingest.call(backend.ingest.stub.ListSnapshots, request)
    return snapshots.Snapshots(**fields_of(response), page=arguments.page)


def browse(backend: Backend, caller: Caller, arguments: snapshots.BrowseSnapshot) -> snapshots.SnapshotFiles:
    require_page(arguments, backend.settings)
    request = to_request(pb.BrowseSnapshotRequest, caller, arguments)
    response = backend.ingest.call(backend.ingest.stub.BrowseSnapshot, request)
    return snapshots.SnapshotFiles(**fields_of(response), page=arguments.page)


def remove(backend: Backend, caller: Caller, arguments: snapshots.DeleteSnapshot) -> snapshots.Snapshot:
    request = to_request(
        pb.DeleteSnapshotRequest, caller, arguments, request_id=request_id(caller, arguments)
    )
    response = backend.mutate(backend.ingest.stub.DeleteSnapshot, request, request.request_id)
    return snapshots.Snapshot(**fields_of(response))


def restore(backend: Backend, caller: Caller, arguments: snapshots.RestoreSnapshot) -> Reversals:
    request = to_request(
        pb.RestoreSnapshotRequest, caller, arguments, request_id=request_id(caller, arguments)
    )
    with in_step(backend, named_project(backend, caller, arguments.project).id):
        response = backend.mutate(backend.ingest.stub.RestoreSnapshot, request, request.request_id)
    return Reversals(**fields_of(response), dry_run=arguments.dry_run)
