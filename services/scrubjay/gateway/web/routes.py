"""Every route of the web app."""

from __future__ import annotations

from pathlib import Path

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from scrubjay.gateway.backend import Backend
from scrubjay.gateway.web import editing, folders, graph, health, home, notes, raw
from scrubjay.gateway.web.addresses import ASSETS
from scrubjay.gateway.web.admin import access, audit, connect, keys, members, shares, snapshots, tabs
from scrubjay.gateway.web.past import activity, versions
from scrubjay.gateway.web.rendering import HEADERS
from scrubjay.gateway.web.searching import views as searching
from scrubjay.gateway.web.signing_in.routes import sign_in_routes

_PAGES = (
    home.pages,
    folders.pages,
    tabs.pages,
    members.pages,
    access.pages,
    keys.pages,
    shares.pages,
    snapshots.pages,
    audit.pages,
    connect.pages,
    editing.pages,
    notes.pages,
    raw.pages,
    searching.pages,
    versions.pages,
    activity.pages,
    graph.pages,
    health.pages,
)


def web_routes(backend: Backend) -> APIRouter:
    router, assets = APIRouter(), StaticFiles(directory=Path(__file__).with_name("assets"))

    async def asset(request: Request) -> Response:
        response = await assets.get_response(request.path_params["name"], request.scope)
        # Asked for again with its ETag, so that an upgrade never mixes old scripts with new pages.
        response.headers.update({**HEADERS, "Cache-Control": "no-cache"})
        return response

    router.add_route(ASSETS + "{name}", asset, ["GET"], include_in_schema=False)
    router.include_router(sign_in_routes(backend))
    for pages in _PAGES:
        pages.add_to(router, backend)
    return router
