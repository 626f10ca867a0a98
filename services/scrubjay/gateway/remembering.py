"""bm_remember: stores the fact, then asks search what it may contradict."""

from __future__ import annotations

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.memory import LONGEST_FACT, Remember, Remembered
from scrubjay.api.search import Hit
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.gateway.projects import ensure_first_project
from scrubjay.gateway.writes import apply
from scrubjay.rpc.v1.ingest_pb2 import RememberRequest
from scrubjay.rpc.v1.search_pb2 import ConflictsRequest
from scrubjay.runtime.errors import Unavailable

_CHECK_SECONDS = 5


def remember(backend: Backend, caller: Caller, arguments: Remember) -> Remembered:
    if len(arguments.text) > LONGEST_FACT:
        message = f"A fact may have {LONGEST_FACT:,} characters. Split it, or write a note with bm_write."
        raise Refusal(Code.TOO_LARGE, message)
    ensure_first_project(backend, caller)
    request = to_request(RememberRequest, caller, arguments)
    stored = apply(backend, caller, arguments, backend.ingest.stub.Remember, request)
    reply = Remembered(**stored, conflicts=[])
    check = ConflictsRequest(
        scope=caller.scope,
        project=reply.project,
        text=arguments.text,
        block_id=reply.fact.rpartition("^")[2],
        days=stored["days"],
    )
    try:
        found = backend.search.call(backend.search.stub.Conflicts, check, _CHECK_SECONDS)
    except (Unavailable, Refusal) as error:
        reply.warnings.append(f"Stored, but not checked for conflicts. {error}")
    else:
        reply.conflicts = [Hit(**fields_of(each)) for each in found.results]
    return reply
