"""The one route that shows a note without a key."""

from __future__ import annotations

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from scrubjay.api.errors import Code
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.credentials import digest_of
from scrubjay.gateway.meter import METER
from scrubjay.gateway.rate_limit import RateLimits
from scrubjay.gateway.refusals import refusing_outages
from scrubjay.gateway.share_pages.page import HEADERS, render
from scrubjay.gateway.teams.shares import shared_note
from scrubjay.gateway.threads import in_thread

_VIEWS_A_MINUTE = 600


def share_routes(backend: Backend) -> APIRouter:
    router, limits = APIRouter(), RateLimits()

    def page(secret: str) -> Response:
        with refusing_outages():
            note = shared_note(backend, secret)
        if note is None:
            return PlainTextResponse("This link leads nowhere. It may have expired.", 404, HEADERS)
        return HTMLResponse(render(note.title, note.file_path, note.content), headers=HEADERS)

    @router.get("/s/{secret}", include_in_schema=False)
    async def view(secret: str) -> Response:
        with METER.measure("share", "view") as call:
            limits.spend(digest_of(secret), _VIEWS_A_MINUTE)
            response = await in_thread(page, secret)
            if response.status_code == 404:
                call.outcome = Code.NOT_FOUND.value
            return response

    return router
