"""Looks for notes like a new one while it is being written. The write is never kept waiting for long."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from scrubjay.api import writing
from scrubjay.api.errors import Refusal
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.rpc.v1.search_pb2 import SimilarRequest
from scrubjay.runtime.errors import Unavailable

_GRACE_SECONDS = 0.03
_OPENING_CHARACTERS = 2000
# In a burst of writes most go without.
_AT_ONCE = 2
_lookups = ThreadPoolExecutor(_AT_ONCE, "similar")
_free = threading.Semaphore(_AT_ONCE)


def look_for_similar(
    backend: Backend, caller: Caller, arguments: writing.Write
) -> Callable[[], list[writing.SimilarNote]]:
    """Starts the lookup. The function that it returns gives what was found in time."""
    request = to_request(SimilarRequest, caller, arguments, content=arguments.content[:_OPENING_CHARACTERS])
    if arguments.overwrite or not _free.acquire(blocking=False):
        return list
    lookup = _lookups.submit(copy_context().run, backend.search.call, backend.search.stub.Similar, request, 2)
    lookup.add_done_callback(lambda _: _free.release())

    def found() -> list[writing.SimilarNote]:
        try:
            return [writing.SimilarNote(**fields_of(note)) for note in lookup.result(_GRACE_SECONDS).results]
        except (TimeoutError, Unavailable, Refusal):
            return []

    return found
