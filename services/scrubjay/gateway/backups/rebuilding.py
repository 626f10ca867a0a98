"""reset and resync: neither touches a note, its history or an account."""

from __future__ import annotations

from scrubjay.api.base import InProject
from scrubjay.api.health import Done
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import to_request
from scrubjay.gateway.teams.audit import record
from scrubjay.rpc.v1.backup_pb2 import NewEpochRequest
from scrubjay.rpc.v1.ingest_pb2 import ReindexRequest
from scrubjay.rpc.v1.search_pb2 import DropIndexesRequest

_SECONDS = 600


def reset(backend: Backend, caller: Caller, arguments: InProject) -> Done:
    callers, queued = _administered(backend, caller, arguments), 0
    whole = caller.credential.runs_server and not arguments.project
    for each in callers:
        drop = to_request(DropIndexesRequest, each, arguments, whole=whole and each is callers[0])
        backend.search.call(backend.search.stub.DropIndexes, drop, _SECONDS)
        again = to_request(ReindexRequest, each, arguments)
        queued += backend.ingest.call(backend.ingest.stub.Reindex, again, _SECONDS).files
    return Done(message=f"Dropped the indexes. Files queued: {queued}.")


def resync(backend: Backend, caller: Caller, arguments: InProject) -> Done:
    count = 0
    for each in _administered(backend, caller, arguments):
        request = to_request(NewEpochRequest, each, arguments)
        names = backend.backups.call(backend.backups.stub.NewEpoch, request).names
        with backend.catalog.writing() as connection:
            for name in names:
                record(connection, each.scope, "started a new epoch of", name)
        count += len(names)
    return Done(message=f"Synced folders will compare every file afresh. Projects: {count}.")


def _administered(backend: Backend, caller: Caller, arguments: InProject) -> list[Caller]:
    caller.require_role("admin")
    return backend.across(caller, arguments.project or not caller.credential.runs_server)
