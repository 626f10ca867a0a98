"""The HTTP application: MCP, REST, the web app and the probes, behind one guard."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache, partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from scrubjay import __version__
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.sign_in import CONNECTOR_PATH, MCP_PATH
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.backups.routes import backup_routes
from scrubjay.gateway.bodies import UnreadableArguments
from scrubjay.gateway.feed import feed_routes
from scrubjay.gateway.guard import PROBES, Guard
from scrubjay.gateway.mcp.server import connector_server, whole_server
from scrubjay.gateway.mcp.sse import sse_routes
from scrubjay.gateway.meter import count_turned_away, expect_calls
from scrubjay.gateway.openapi import openapi_document
from scrubjay.gateway.refusals import as_response
from scrubjay.gateway.rest import rest_routes
from scrubjay.gateway.share_pages.routes import share_routes
from scrubjay.gateway.sign_in.oauth import metadata_routes, note_lacking_scope
from scrubjay.gateway.web.errors import refusal_page, wants_page
from scrubjay.gateway.web.routes import web_routes
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.rpc.v1.ingest_pb2 import ListProjectsRequest
from scrubjay.runtime.errors import Unavailable


def build_app(backend: Backend, instance: str, stop: Callable[[], None] | None) -> ASGIApp:
    expect_calls()
    servers = {MCP_PATH: whole_server(backend), CONNECTOR_PATH: connector_server(backend)}

    @asynccontextmanager
    async def running(_app: FastAPI) -> AsyncIterator[None]:
        async with servers[MCP_PATH].run(), servers[CONNECTOR_PATH].run():
            yield

    app = FastAPI(
        openapi_url=None,
        lifespan=running,
        exception_handlers={
            Refusal: _refused,
            RequestValidationError: _bad_parameters,
            HTTPException: _no_route,
        },
        telemetry={
            "metrics": False,
            "logs": False,
            "operation_spans": False,
            "auto_configure": False,
            "exclude": lambda scope: scope["path"] in PROBES,
        },
    )
    limit = backend.settings.max_message_bytes
    mcp = {path: UnreadableArguments(StreamableHTTPASGIApp(each), limit) for path, each in servers.items()}
    for path, endpoint in mcp.items():
        app.router.add_route(path, endpoint, include_in_schema=False)  # type: ignore[arg-type]
    app.include_router(sse_routes(backend, mcp[MCP_PATH], instance))
    app.include_router(rest_routes(backend))
    app.include_router(feed_routes(backend))
    app.include_router(backup_routes(backend))
    app.include_router(share_routes(backend))
    app.include_router(web_routes(backend))
    app.include_router(metadata_routes(backend.settings))
    document = cache(partial(openapi_document, app))

    @app.get("/openapi.json", include_in_schema=False)
    def openapi() -> Response:
        return JSONResponse(document())

    @app.get("/healthz", include_in_schema=False)
    async def alive() -> dict[str, str]:
        return {"status": "ok", "version": __version__, "instance": instance}

    @app.get("/readyz", include_in_schema=False)
    def ready() -> Response:
        """Ready means that ingest and the catalog answer. Search degrades by itself."""
        try:
            backend.ingest.call(
                backend.ingest.stub.ListProjects, ListProjectsRequest(scope=Scope()), timeout=3
            )
        except Unavailable:
            return JSONResponse({"status": "waiting"}, 503)
        return JSONResponse({"status": "ok"})

    if stop:

        @app.post("/api/v1/stop", include_in_schema=False)
        async def stop_server(request: Request) -> dict[str, str]:
            """Windows has no signal that lets a background process finish its work."""
            if not request.state.caller.is_local:
                raise Refusal(Code.FORBIDDEN, "Only the local key can stop this server.")
            stop()
            return {"message": "Stopping."}

    return Guard(app, backend.gate, backend.settings)


async def _refused(request: Request, refusal: Refusal) -> Response:
    note_lacking_scope(request, refusal)
    return as_response(refusal)


async def _no_route(request: Request, error: HTTPException) -> Response:
    code = Code.NOT_FOUND if error.status_code == 404 else Code.INVALID_ARGUMENT
    refusal = Refusal(code, f"{error.detail}. The routes and their methods are in /openapi.json.")
    count_turned_away(request.scope["path"], refusal)
    if code == Code.NOT_FOUND and wants_page(request.headers):
        return refusal_page(request, Refusal(code, "No page has that address."))
    return as_response(refusal, error.status_code, error.headers)


async def _bad_parameters(request: Request, error: RequestValidationError) -> Response:
    causes = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    refusal = Refusal(Code.INVALID_ARGUMENT, f"{causes}.")
    count_turned_away(request.scope["path"], refusal)
    return as_response(refusal)
