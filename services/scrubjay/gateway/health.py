"""The operations that report on indexing, or push it along."""

from __future__ import annotations

from contextlib import suppress

from scrubjay import __version__
from scrubjay.api import health
from scrubjay.api.base import InProject
from scrubjay.api.project_info import ProjectInfo, Statistics
from scrubjay.catalog.scope import require_write
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.gateway.project_access import named_project, visible
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.graph_pb2 import StatisticsRequest
from scrubjay.rpc.v1.search_pb2 import QueueStraysRequest
from scrubjay.runtime.errors import Unavailable


def status(backend: Backend, caller: Caller, arguments: health.Status) -> health.StatusReply:
    reply = health.StatusReply(version=__version__, projects=[], unavailable={})
    for each in backend.across(caller, arguments.project):
        # Folders first: a file that leaves one is in the backlog by then, so none is missed between the two.
        bound = _folders(backend, each, arguments.project)
        request = to_request(pb.ProgressRequest, each, arguments)
        progress = backend.ingest.call(backend.ingest.stub.Progress, request)
        reply.projects += [
            health.ProjectStatus(**fields_of(project), folder=bound.get(project.id))
            for project in progress.projects
        ]
        reply.unavailable |= progress.unavailable
    return reply


def search_times(backend: Backend, caller: Caller, arguments: InProject) -> health.SearchTimes:
    project = named_project(backend, caller, arguments.project)
    return health.SearchTimes(milliseconds=backend.search_times.latest(caller.scope, project.id))


def project_info(backend: Backend, caller: Caller, arguments: InProject) -> ProjectInfo:
    project = named_project(backend, caller, arguments.project).id
    request = StatisticsRequest(scope=caller.scope, project=project)
    counted = backend.search.call(backend.search.stub.Statistics, request, 120)
    progress = status(backend, caller, health.Status(project=project))
    return ProjectInfo(**dict(progress), statistics=Statistics(**fields_of(counted)))


def rescan(backend: Backend, caller: Caller, arguments: health.Rescan) -> health.Rescanned:
    require_write(caller.scope)
    if arguments.dry_run:
        return _plan(backend, caller, arguments)
    if arguments.confirm_deletions:
        caller.require_server()
    scanned = 0
    for each in backend.across(caller, arguments.project):
        for project in visible(backend, each, arguments.project):
            if backend.folders and backend.folders.folder_of(project.id):
                backend.folders.rescan(project.id, arguments.confirm_deletions)
                scanned += 1
    return health.Rescanned(message=f"Bound folders compared: {scanned}.")


def reindex(backend: Backend, caller: Caller, arguments: health.Reindex) -> health.Done:
    callers = backend.across(caller, arguments.project or not caller.credential.runs_server)
    requests = [to_request(pb.ReindexRequest, each, arguments) for each in callers]
    queued = sum(backend.ingest.call(backend.ingest.stub.Reindex, each, 600).files for each in requests)
    for each in callers:
        # The files are queued even while an index is away. `doctor` would show any strays later.
        with suppress(Unavailable):
            backend.search.call(
                backend.search.stub.QueueStrays, to_request(QueueStraysRequest, each, arguments), 600
            )
    return health.Done(message=f"Files queued: {queued}.")


def _plan(backend: Backend, caller: Caller, arguments: health.Rescan) -> health.Rescanned:
    caller.require_server()
    project = named_project(backend, caller, arguments.project)
    if not (backend.folders and backend.folders.folder_of(project.id)):
        return health.Rescanned(message=f"{project.name} is bound to no folder, so nothing would change.")
    return backend.folders.plan(project.id, arguments.confirm_deletions)


def _folders(backend: Backend, caller: Caller, project: str | None) -> dict[str, health.FolderStatus | None]:
    """What is on the server's disk is its administrator's business."""
    if backend.folders is None or not caller.credential.runs_server:
        return {}
    return {each.id: backend.folders.status(each.id) for each in visible(backend, caller, project)}
