"""Purging, pruning and collecting, which are for whoever manages the project."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

from sqlalchemy import select

from scrubjay.api import forgetting
from scrubjay.api.base import InProject
from scrubjay.catalog.backlog import is_parked
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import backlog
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, request_id
from scrubjay.gateway.messages import fields_of, since_of, to_request
from scrubjay.gateway.project_access import named_project, require_manager
from scrubjay.gateway.teams.audit import record
from scrubjay.gateway.writes import in_step
from scrubjay.rpc.v1 import history_pb2 as pb
from scrubjay.rpc.v1.search_pb2 import ForgetUnusedRequest
from scrubjay.runtime.errors import Unavailable

_SECONDS = 600
_STAGES_SECONDS = 30
_LATER = "Run `scrubjay collect` once `scrubjay status` shows nothing waiting."


def purge(backend: Backend, caller: Caller, arguments: forgetting.Purge) -> forgetting.Purged:
    project = _managed(backend, caller, arguments)
    request = to_request(
        pb.PurgeRequest, caller, arguments, project=project.id, request_id=request_id(caller, arguments)
    )
    with in_step(backend, project.id):
        purged = fields_of(backend.mutate(backend.ingest.stub.Purge, request, request.request_id))
    if not arguments.dry_run:
        _record(backend, caller, project, "purged a file of", purged["id"])
        purged |= _collect(backend, caller, project, purged["warnings"], purged["id"])
    return forgetting.Purged(**purged, dry_run=arguments.dry_run)


def prune(backend: Backend, caller: Caller, arguments: forgetting.PruneHistory) -> forgetting.Pruned:
    project, before = _managed(backend, caller, arguments), since_of(arguments.older_than, "older_than")
    request = to_request(pb.PruneHistoryRequest, caller, arguments, project=project.id, before=before)
    pruned = fields_of(backend.ingest.call(backend.ingest.stub.PruneHistory, request, _SECONDS))
    if not arguments.dry_run:
        _record(backend, caller, project, "pruned the history of", f"older than {arguments.older_than}")
        pruned |= _collect(backend, caller, project, [])
    return forgetting.Pruned(**pruned, dry_run=arguments.dry_run)


def collect(backend: Backend, caller: Caller, arguments: InProject) -> forgetting.Collected:
    return forgetting.Collected(**_collect(backend, caller, _managed(backend, caller, arguments), []))


def _managed(backend: Backend, caller: Caller, arguments: InProject) -> Project:
    project = named_project(backend, caller, arguments.project)
    require_manager(caller, project)
    return project


def _record(backend: Backend, caller: Caller, project: Project, action: str, detail: str) -> None:
    # It has happened by now, so this must not turn the call into a refusal.
    with suppress(Unavailable), backend.catalog.writing() as connection:
        record(connection, caller.scope, action, project.own_name, detail)


def _collect(
    backend: Backend, caller: Caller, project: Project, warnings: list[str], file_id: str = ""
) -> dict[str, Any]:
    """What an outage leaves behind is said, and does not hide what was done."""
    ingest, search, removed = backend.ingest, backend.search, dict[str, Any](warnings=warnings)
    try:
        request = pb.CollectRequest(scope=caller.scope, project=project.id)
        removed |= fields_of(ingest.call(ingest.stub.Collect, request, _SECONDS))
    except Unavailable as error:
        warnings.append(f"Blobs are still stored. {error} {_LATER}")
    try:
        if file_id:
            _wait_for_stages(backend, file_id)
        unused = ForgetUnusedRequest(scope=caller.scope, project=project.id)
        removed |= fields_of(search.call(search.stub.ForgetUnused, unused, _SECONDS))
    except Unavailable as error:
        warnings.append(f"Embeddings and index entries may still be stored. {error} {_LATER}")
    return removed


def _wait_for_stages(backend: Backend, file_id: str) -> None:
    deadline = time.monotonic() + _STAGES_SECONDS
    while True:
        with backend.catalog.reading() as connection:
            waiting = connection.execute(
                select(backlog.c.stage, is_parked()).where(backlog.c.file_id == file_id)
            ).first()
        if waiting is None:
            return
        if waiting[1] or time.monotonic() > deadline:
            raise Unavailable(f"The {waiting.stage} stage has not taken the change.")
        time.sleep(0.05)
