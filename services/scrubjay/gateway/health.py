"""The operations that report on indexing, or push it along."""

from __future__ import annotations

from scrubjay import __version__
from scrubjay.api import health
from scrubjay.catalog.scope import require_write
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.gateway.projects import visible
from scrubjay.rpc.v1 import ingest_pb2 as pb


def status(backend: Backend, caller: Caller, arguments: health.Status) -> health.StatusReply:
    # Folders first: a file that leaves one is in the backlog by then, so none is missed between the two.
    folders = backend.folders
    bound = (
        {each.id: folders.status(each.id) for each in visible(backend, caller, arguments.project)}
        if folders
        else {}
    )
    progress = backend.ingest.call(
        backend.ingest.stub.Progress, to_request(pb.ProgressRequest, caller, arguments)
    )
    projects = [
        health.ProjectStatus(**fields_of(each), folder=bound.get(each.id)) for each in progress.projects
    ]
    return health.StatusReply(version=__version__, projects=projects, unavailable=dict(progress.unavailable))


def rescan(backend: Backend, caller: Caller, arguments: health.Rescan) -> health.Done:
    require_write(caller.scope)
    scanned = 0
    for project in visible(backend, caller, arguments.project):
        if backend.folders and backend.folders.folder_of(project.id):
            backend.folders.rescan(project.id, arguments.confirm_deletions)
            scanned += 1
    return health.Done(message=f"Bound folders compared: {scanned}.")


def reindex(backend: Backend, caller: Caller, arguments: health.Reindex) -> health.Done:
    request = to_request(pb.ReindexRequest, caller, arguments)
    return health.Done(
        message=f"Files queued: {backend.ingest.call(backend.ingest.stub.Reindex, request, 600).files}."
    )
