"""The live change feed: a project's journal as server-sent events."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import CHANGES, NOW, Changes, ChangesReply
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.meter import METER
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.threads import in_thread

# The journal is asked, since events may be lost: often after a change, less often while it is quiet.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.1, 1.0
_MOST_FEEDS_A_KEY = 32


def feed_routes(backend: Backend) -> APIRouter:
    router, open_feeds = APIRouter(prefix="/api/v1"), Counter[str]()

    async def first_page(
        request: Request,
        project: str | None = None,
        cursor: str = NOW,
        last_event_id: Annotated[str | None, Header()] = None,
    ) -> AsyncIterator[ChangesReply]:
        """Fetched beforehand, since a refusal must come before the status line does."""
        key_id = request.state.caller.credential.id
        open_feeds[key_id] += 1
        try:
            with METER.measure("rest", "feed"):
                if open_feeds[key_id] > _MOST_FEEDS_A_KEY:
                    message = f"A key may have {_MOST_FEEDS_A_KEY} feeds open. Close one."
                    raise Refusal(Code.RATE_LIMITED, message, retry_after=5)
                asked = Changes.parse({"project": project, "cursor": last_event_id or cursor})
                page = await in_thread(Operations(backend, request.state.caller).call, CHANGES, asked)
            yield page
        finally:
            open_feeds[key_id] -= 1

    @router.get("/feed", operation_id="feed", response_class=EventSourceResponse)
    async def feed(
        request: Request, page: Annotated[ChangesReply, Depends(first_page)]
    ) -> AsyncIterable[ServerSentEvent]:
        """An event for each revision after the cursor. An event's id is the cursor to resume from."""
        pause, is_ready = _SHORTEST_PAUSE, False
        while not backend.stopping.is_set():
            for event in _events(page):
                yield event
            if not (is_ready or page.has_more):
                is_ready = True
                yield ServerSentEvent(event="ready", data={}, id=page.cursor)
            pause = _SHORTEST_PAUSE if page.revisions else min(pause * 1.2, _LONGEST_PAUSE)
            await asyncio.sleep(0 if page.has_more else pause)
            try:
                # A feed outlives a key's rights, so they are looked up again each time.
                operations = Operations(backend, await request.state.admit_again())
                asked = Changes(project=page.project_id, cursor=page.cursor)
                page = await in_thread(operations.call, CHANGES, asked)
            except Refusal as refusal:
                yield ServerSentEvent(event="refused", data=refusal.as_dict())
                return

    return router


def _events(page: ChangesReply) -> Iterator[ServerSentEvent]:
    epoch = page.cursor.partition(":")[0]
    if page.restarted:
        yield ServerSentEvent(event="restarted", data={}, id=f"{epoch}:0")
    for revision in page.revisions:
        yield ServerSentEvent(event="change", data=revision, id=f"{epoch}:{revision.seq}")
