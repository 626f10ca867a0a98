"""The operations behind folder sync."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator

from scrubjay.api import journal
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, request_id
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.gateway.streams import send_stream
from scrubjay.rpc.v1 import ingest_pb2 as pb

log = logging.getLogger(__name__)


def changes(backend: Backend, caller: Caller, arguments: journal.Changes) -> journal.ChangesReply:
    request = to_request(pb.ChangesRequest, caller, arguments)
    return journal.ChangesReply(**fields_of(backend.ingest.call(backend.ingest.stub.Changes, request)))


def commit(backend: Backend, caller: Caller, arguments: journal.Commit) -> journal.CommitReply:
    if sum(len(change.content or b"") for change in arguments.changes) > journal.COMMIT_BYTES:
        raise Refusal(
            Code.TOO_LARGE, f"A commit may hold {journal.COMMIT_BYTES:,} bytes. Upload large files first."
        )
    files = [pb.FileChange(**dict(change)) for change in arguments.changes]
    request = to_request(
        pb.CommitRequest, caller, arguments, changes=files, request_id=request_id(caller, arguments)
    )
    response = backend.mutate(backend.ingest.stub.Commit, request, request.request_id)
    # The folder's own commits are on its disk already, and are made while it holds the turn.
    if backend.folders and not (caller.is_local and caller.agent == journal.HAND_EDITS):
        paths = [
            *(each.file_path for each in response.outcomes),
            *filter(None, (each.source for each in files)),
        ]
        try:
            lookup = pb.LocateRequest(scope=caller.scope, project=request.project)
            backend.folders.receive(backend.ingest.call(backend.ingest.stub.Locate, lookup).project_id, paths)
        except Exception as error:
            # The commit has landed, and the folder catches up by itself.
            log.warning("A commit has not reached its folder yet: %s", error)
    return journal.CommitReply(**fields_of(response))


def upload(backend: Backend, caller: Caller, project: str, chunks: Iterable[bytes]) -> journal.Blob:
    first = pb.UploadRequest(scope=caller.scope, project=project)
    return journal.Blob(**fields_of(send_stream(backend.ingest, backend.ingest.stub.Upload, first, chunks)))


def download(backend: Backend, caller: Caller, project: str, checksum: str) -> Iterator[bytes]:
    request = pb.DownloadRequest(scope=caller.scope, project=project, checksum=checksum)
    with backend.ingest.calling() as metadata:
        yield from (response.chunk for response in backend.ingest.stub.Download(request, metadata=metadata))
