"""The operations that change notes. In a bound folder, each is settled with the disk before and after."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import grpc

from scrubjay.api import writing
from scrubjay.api.base import Mutation
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, request_id
from scrubjay.gateway.images import given_image
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.gateway.projects import ensure_first_project
from scrubjay.gateway.similar import look_for_similar
from scrubjay.rpc.v1 import ingest_pb2 as pb

Request = pb.WriteRequest | pb.EditRequest | pb.RememberRequest | pb.MoveRequest | pb.DeleteRequest

# More unsent files than this are an import, which a rescan would have to wait for.
FEW_FILES = 20


def write(backend: Backend, caller: Caller, arguments: writing.Write) -> writing.NewNote:
    _require_fit(backend, arguments.content)
    ensure_first_project(backend, caller)
    image = given_image(backend, caller, arguments)
    request = to_request(
        pb.WriteRequest, caller, arguments, has_tags=arguments.tags is not None, new_image=image
    )
    similar_notes = look_for_similar(backend, caller, arguments)
    written = apply(backend, caller, arguments, backend.ingest.stub.Write, request)
    return writing.NewNote(
        **written, similar_notes=[note for note in similar_notes() if note.id != written["id"]]
    )


def edit(backend: Backend, caller: Caller, arguments: writing.Edit) -> writing.Written:
    _require_fit(backend, arguments.content or "")
    request = to_request(pb.EditRequest, caller, arguments)
    return writing.Written(**apply(backend, caller, arguments, backend.ingest.stub.Edit, request))


def rewrite(backend: Backend, caller: Caller, arguments: writing.Rewrite) -> writing.Written:
    _require_fit(backend, arguments.content)
    request = to_request(pb.EditRequest, caller, arguments, command="rewrite", find_text=arguments.base)
    # No note has it, so an ingest too old to know the command refuses, and does not call the text saved.
    request.expected_checksum = "rewrite"
    return writing.Written(**apply(backend, caller, arguments, backend.ingest.stub.Edit, request))


def move(backend: Backend, caller: Caller, arguments: writing.Move) -> writing.Moved:
    request = to_request(pb.MoveRequest, caller, arguments)
    return writing.Moved(**apply(backend, caller, arguments, backend.ingest.stub.Move, request))


def delete(backend: Backend, caller: Caller, arguments: writing.Delete) -> writing.Deleted:
    request = to_request(pb.DeleteRequest, caller, arguments)
    return writing.Deleted(**apply(backend, caller, arguments, backend.ingest.stub.Delete, request))


def apply(
    backend: Backend,
    caller: Caller,
    arguments: Mutation,
    method: grpc.UnaryUnaryMultiCallable[Any, Any],
    request: Request,
) -> dict[str, Any]:
    request.request_id = request_id(caller, arguments)
    # gRPC would drop the call, and the caller would be left in doubt about a change that was never tried.
    if request.ByteSize() > (limit := backend.settings.max_message_bytes):
        raise Refusal(Code.TOO_LARGE, f"A request may have {limit:,} bytes. Send less at a time.")
    if backend.folders is None:
        return fields_of(backend.mutate(method, request, request.request_id))
    remember = request if isinstance(request, pb.RememberRequest) else None
    lookup = to_request(pb.LocateRequest, caller, arguments, remember=remember)
    if isinstance(request, pb.WriteRequest) and request.HasField("new_image"):
        lookup.image_checksum = hashlib.sha256(request.new_image.data).hexdigest()
        lookup.image_extension = request.new_image.extension
    place = backend.ingest.call(backend.ingest.stub.Locate, lookup)
    status = backend.folders.status(place.project_id) if place.missing else None
    importing = status is not None and status.files_to_send > FEW_FILES
    if status and not importing:
        # It may be the title of a file that was made by hand a moment ago.
        backend.folders.rescan(place.project_id)
        place = backend.ingest.call(backend.ingest.stub.Locate, lookup)
    if lookup.destination and backend.folders.folder_of(place.project_id):
        # Files that were just made by hand move too, so the plan is whole only once they are settled.
        with backend.folders.writing(place.project_id, place.paths):
            place = backend.ingest.call(backend.ingest.stub.Locate, lookup)
    try:
        with backend.folders.writing(place.project_id, place.paths) as warnings:
            reply = fields_of(backend.mutate(method, request, request.request_id))
    except Refusal as refusal:
        # Not refused sooner, as the call may be the repeat of one that has landed.
        if importing and refusal.code == Code.NOT_FOUND:
            message = (
                f"The folder is still being read, and nothing so far is called {lookup.identifier[:200]!r}. "
                "Give the note's path, or try again later."
            )
            raise Refusal(Code.UNAVAILABLE, message) from None
        raise
    return reply | {"warnings": [*reply.get("warnings", []), *folder_warnings(caller, warnings)]}


def folder_warnings(caller: Caller, warnings: list[str]) -> list[str]:
    """They may name any file, and where the folder is."""
    if warnings and not caller.credential.runs_server:
        return ["Saved, but the server's own folder for this project needs its administrator."]
    return warnings


@contextmanager
def in_step(backend: Backend, project_id: str) -> Iterator[None]:
    """Around a change to files that are not known beforehand, the whole folder is settled."""
    if backend.folders:
        backend.folders.rescan(project_id)
    yield
    # The change has landed, and the folder catches up by itself.
    with suppress(Refusal):
        if backend.folders:
            backend.folders.rescan(project_id)


def _require_fit(backend: Backend, content: str) -> None:
    limit = backend.settings.max_note_bytes
    if len(content.encode()) > limit:
        message = f"A note may have {limit:,} bytes. Split it, or raise SCRUBJAY_MAX_NOTE_BYTES."
        raise Refusal(Code.TOO_LARGE, message)
