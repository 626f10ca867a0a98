"""`doctor`: each service compares what it keeps, and the gateway the bound folders. Nothing is changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import cast

from sqlalchemy import select

from scrubjay.api.doctor import Diagnosis, Doctor, Finding, Kind
from scrubjay.api.health import Problem
from scrubjay.catalog.tables import files
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, Folders
from scrubjay.gateway.project_access import visible
from scrubjay.rpc.v1 import common_pb2
from scrubjay.rpc.v1.ingest_pb2 import ExamineFilesRequest, Project
from scrubjay.rpc.v1.search_pb2 import ExamineIndexesRequest
from scrubjay.runtime.errors import Unavailable

_SECONDS = 800
_MOST_FILES = 200


def examine(backend: Backend, caller: Caller, arguments: Doctor) -> Diagnosis:
    findings: list[Finding] = []
    compared = Counter(projects=0)
    for each in backend.across(caller, arguments.project):
        for project in visible(backend, each, arguments.project):
            compared["projects"] += 1
            findings += _of_stores(backend, each, project, arguments.quick, compared)
            if backend.folders and each.credential.runs_server:
                findings += _of_folder(backend, backend.folders, project, compared)
    return Diagnosis(findings=findings, compared=compared)


def _of_stores(
    backend: Backend, caller: Caller, project: Project, quick: bool, compared: Counter[str]
) -> Iterator[Finding]:
    """One store's outage is a finding, and does not hide what the others show."""
    ingest, search = backend.ingest, backend.search
    try:
        of_files = ExamineFilesRequest(scope=caller.scope, project=project.id, quick=quick)
        stored = ingest.call(ingest.stub.ExamineFiles, of_files, _SECONDS)
        compared["blobs"] += stored.blobs
        yield from _reported(project, stored.findings)
    except Unavailable as error:
        yield Finding.of(project.name, "blobs_unread", f"The blobs were not compared. {error}")
    try:
        of_indexes = ExamineIndexesRequest(scope=caller.scope, project=project.id)
        indexed = search.call(search.stub.ExamineIndexes, of_indexes, _SECONDS)
        compared["passages"] += indexed.passages
        yield from _reported(project, indexed.findings)
    except Unavailable as error:
        yield Finding.of(project.name, "index_unread", f"The indexes were not compared. {error}")


def _reported(project: Project, findings: Iterable[common_pb2.Finding]) -> Iterator[Finding]:
    for each in findings:
        yield Finding.of(project.name, cast(Kind, each.kind), each.problem, each.file_path, each.checksum)


def _of_folder(
    backend: Backend, folders: Folders, project: Project, compared: Counter[str]
) -> Iterator[Finding]:
    def look() -> dict[str, Problem]:
        heads = select(files.c.path, files.c.checksum).where(files.c.project_id == project.id)
        with backend.catalog.reading() as connection:
            checksums = dict(connection.execute(heads).all())
        return {problem.file_path: problem for problem in folders.compare(project.id, checksums)}

    if folders.folder_of(project.id) is None:
        return
    compared["folders"] += 1
    first, status = look(), folders.status(project.id)
    if status is None:
        return
    yield from (Finding.of(project.name, "hold", each.reason, each.file_path) for each in status.problems)
    if status.held:
        yield Finding.of(project.name, "hold", status.held)
    elif first and status.syncing:
        yield Finding.of(
            project.name, "hold", f"The folder is being synced. Files that differ: {len(first):,}."
        )
    elif first:
        # A second look leaves out a file that was just being saved.
        lasting = (first.keys() & look().keys()) - {each.file_path for each in status.problems}
        for path in sorted(lasting)[:_MOST_FILES]:
            yield Finding.of(project.name, "folder", first[path].reason, path)
