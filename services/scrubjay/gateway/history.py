"""bm_history and undo."""

from __future__ import annotations

from collections import Counter
from contextlib import AbstractContextManager, nullcontext

from scrubjay.api import activity, history
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, request_id
from scrubjay.gateway.messages import fields_of, require_page, to_request
from scrubjay.gateway.project_access import visible
from scrubjay.gateway.writes import folder_warnings, in_step
from scrubjay.rpc.v1 import history_pb2 as pb


def versions(backend: Backend, caller: Caller, arguments: history.History) -> history.Versions:
    require_page(arguments, backend.settings)
    ingest = backend.ingest
    if arguments.command == "restore":
        return _restore(backend, caller, arguments)
    if arguments.command == "diff":
        request = to_request(pb.DiffVersionsRequest, caller, arguments)
        return history.Versions(**fields_of(ingest.call(ingest.stub.DiffVersions, request)))
    listed = ingest.call(ingest.stub.ListVersions, to_request(pb.ListVersionsRequest, caller, arguments))
    return history.Versions(**fields_of(listed), page=arguments.page)


def list_commits(backend: Backend, caller: Caller, arguments: activity.Activity) -> activity.PastCommits:
    request = to_request(pb.ActivityRequest, caller, arguments)
    return activity.PastCommits(**fields_of(backend.ingest.call(backend.ingest.stub.Activity, request)))


def undo(backend: Backend, caller: Caller, arguments: history.Undo) -> history.Reversals:
    """Each project is one commit, and repeating the call finishes an undo that was cut short."""
    ingest, reply = backend.ingest, history.Reversals(dry_run=arguments.dry_run, results=[], counts={})
    uses = ingest.call(ingest.stub.FindKeys, to_request(pb.FindKeysRequest, caller, arguments), 120).uses
    owners = {use.key_id: use.author for use in uses}
    if arguments.key and len(owners) > 1:
        keys = ", ".join(f"{key_id} of {author}" for key_id, author in owners.items())
        raise Refusal(
            Code.AMBIGUOUS, f"Several keys are called {arguments.key!r}: {keys}. Give the id of one."
        )
    if arguments.commit and not uses:
        raise Refusal(Code.NOT_FOUND, f"No commit {arguments.commit[:200]!r} changed a file. Check the id.")
    if arguments.commit and len({use.project_id for use in uses}) > 1:
        raise Refusal(Code.AMBIGUOUS, "Several projects have a commit with that id. Say which project.")
    if not uses:
        reply.warnings.append("Nothing was changed by them in that time. See `scrubjay audit` for the names.")
    request = to_request(pb.UndoRequest, caller, arguments, request_id=request_id(caller, arguments))
    # One that is named is refused instead.
    read_only = (
        set() if arguments.project else {each.id for each in visible(backend, caller) if each.read_only}
    )
    for project_id in dict.fromkeys(use.project_id for use in uses if use.project_id not in read_only):
        request.project = project_id
        with in_step(backend, project_id):
            done = fields_of(backend.mutate(ingest.stub.Undo, request, request.request_id))
        reply.results += [history.Reversal(**each) for each in done["results"]]
        reply.counts = dict(Counter(reply.counts) + Counter(done["counts"]))
    return reply


def _restore(backend: Backend, caller: Caller, arguments: history.History) -> history.Versions:
    caller.require("write")
    ingest, folders = backend.ingest, backend.folders
    request = to_request(
        pb.RestoreVersionRequest, caller, arguments, request_id=request_id(caller, arguments)
    )
    settling: AbstractContextManager[list[str]] = nullcontext([])
    if folders:
        found = ingest.call(
            ingest.stub.ListVersions, to_request(pb.ListVersionsRequest, caller, arguments, page=1)
        )
        settling = folders.writing(found.project_id, [found.note.file_path])
    with settling as warnings:
        reply = history.Versions(
            **fields_of(backend.mutate(ingest.stub.RestoreVersion, request, request.request_id))
        )
    reply.warnings += folder_warnings(caller, warnings)
    return reply
