"""bm_recall: search says what deserves the budget, and this spends it on the reply as it will be shown."""

from __future__ import annotations

import time

from scrubjay.api.recall import Recall, Recalled
from scrubjay.api.search import Hit
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import to_request
from scrubjay.gateway.reads import checked_hits, require_query
from scrubjay.notes.tokens import most_tokens
from scrubjay.rpc.v1.search_pb2 import RecallRequest, SearchRequest

_NO_ROOM = "Raise max_tokens."
_NO_ANSWER = "Memory holds nothing that answers this."


def recall(backend: Backend, caller: Caller, arguments: Recall) -> Recalled:
    require_query(backend, arguments.query)
    search = to_request(SearchRequest, caller, arguments, mode="hybrid", items="passages")
    request = RecallRequest(search=search, max_tokens=arguments.max_tokens)
    started = time.monotonic()
    response = backend.search.call(backend.search.stub.Recall, request)
    backend.search_times.record(caller.scope, response.found.project_ids, time.monotonic() - started)
    found = checked_hits(backend, caller, response.found)
    empty = Recalled(
        items=[],
        format=arguments.format,
        **found.model_dump(include={"confidence", "fresh", "warnings", "projects_searched"}),
    )
    if not found.results:
        outdated = f"What matches is {response.outdated}, and so was left out. bm_search shows it."
        return _without_items(empty, arguments.max_tokens, outdated if response.outdated else _NO_ANSWER)
    reply = _filled(empty, found.results, arguments.max_tokens)
    if not reply.items:
        needed = _counted(empty, items=found.results[:1]).tokens
        reason = f"The best passage needs {needed} tokens. {_NO_ROOM}"
        return _without_items(empty, arguments.max_tokens, reason)
    return reply


def _filled(empty: Recalled, wanted: list[Hit], budget: int) -> Recalled:
    """Nothing stands in for the best passage. After it, one that does not fit gives way to a shorter one."""
    first = _counted(empty, items=wanted[:1])
    if first.tokens > budget:
        return empty
    items, spent = wanted[:1], first.tokens
    alone = most_tokens(empty.body(items))
    for item in wanted[1:]:
        cost = most_tokens(empty.body([wanted[0], item])) - alone
        if spent + cost <= budget:
            items, spent = [*items, item], spent + cost
    # The fence's name, and a table's length, change with the items.
    while (reply := _counted(empty, items=items)).tokens > budget:
        items = items[:-1]
    return reply


def _without_items(empty: Recalled, budget: int, reason: str) -> Recalled:
    reply = _counted(empty, reason=reason)
    return reply if reply.tokens <= budget else _counted(empty, reason=_NO_ROOM, warnings=[])


def _counted(empty: Recalled, **fields: object) -> Recalled:
    reply = empty.model_copy(update=fields)
    reply.tokens = most_tokens(reply.as_text())
    return reply
