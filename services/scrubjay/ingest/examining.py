"""`doctor`'s look at what ingest keeps: every revision's bytes, and what parse made of each file."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from sqlalchemy import Connection, exists, func, select

from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import backlog, files, passages, properties, revisions
from scrubjay.catalog.values import batches
from scrubjay.ingest.past.revisions import HAS_BYTES
from scrubjay.ingest.problems import MOST, problems_of, secrets_of
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Finding
from scrubjay.runtime.blobs import MissingBlob

_READERS = 4


def examine(store: Store, request: pb.ExamineFilesRequest) -> pb.ExamineFilesResponse:
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        stored = select(revisions.c.checksum, revisions.c.size).where(
            revisions.c.project_id == project.id, HAS_BYTES
        )
        sizes = dict(
            connection.execute(stored.where(project.reach.clause(revisions.c.path_key)).distinct()).all()
        )
        findings = [
            *_misparsed(connection, project),
            *problems_of(connection, project),
            *secrets_of(connection, project),
        ]
    damaged = list(islice(_damaged(store, project, sizes, request.quick), MOST))
    with store.catalog.reading() as connection:
        lost = [each for checksum, fault in damaged for each in _lost(connection, project, checksum, fault)]
    return pb.ExamineFilesResponse(findings=[*lost, *findings], blobs=len(sizes))


def _damaged(store: Store, project: Project, sizes: dict[str, int], quick: bool) -> Iterator[tuple[str, str]]:
    with ThreadPoolExecutor(_READERS, "examine") as readers:
        for batch in batches(sizes):
            faults = readers.map(partial(_fault, store, project, quick), batch, map(sizes.__getitem__, batch))
            yield from ((checksum, fault) for checksum, fault in zip(batch, faults, strict=True) if fault)


def _fault(store: Store, project: Project, quick: bool, checksum: str, size: int) -> str:
    try:
        if quick:
            return "" if store.blobs.size(project.id, checksum) == size else "damaged"
        digest = hashlib.sha256()
        for chunk in store.blobs.stream(project.id, checksum):
            digest.update(chunk)
    except MissingBlob:
        return "missing"
    return "" if digest.hexdigest() == checksum else "damaged"


def _lost(connection: Connection, project: Project, checksum: str, fault: str) -> Iterator[Finding]:
    """Nothing, if it has been pruned meanwhile."""
    having = select(revisions.c.path, revisions.c.version).filter_by(project_id=project.id, checksum=checksum)
    having = having.where(HAS_BYTES, project.reach.clause(revisions.c.path_key))
    for path, version in connection.execute(having.order_by(revisions.c.seq.desc()).limit(1)):
        problem = (
            f"The stored bytes of version {version} are {fault}. Any copy of them, or a backup, can mend it."
        )
        yield Finding(kind="blob", file_path=path, problem=problem, checksum=checksum)


def _misparsed(connection: Connection, project: Project) -> Iterator[Finding]:
    """A file that a stage has yet to take is late, not wrong."""
    held = select(func.count()).where(passages.c.file_id == files.c.id).scalar_subquery()
    wrong = (
        select(files.c.path)
        .outerjoin(properties, properties.c.file_id == files.c.id)
        .where(files.c.project_id == project.id)
        .where(~exists().where(backlog.c.stage == "parse", backlog.c.file_id == files.c.id))
        .where(properties.c.version.is_distinct_from(files.c.version) | (properties.c.passages != held))
    )
    for path in connection.scalars(project.reach.narrow(wrong).order_by(files.c.path_key).limit(MOST)):
        yield Finding(kind="passages", file_path=path, problem="Its passages are missing or out of date.")
