"""How a module declares its pages, and how a page becomes a route."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import parse_qsl

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import Response

from scrubjay.api.errors import Refusal
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.bodies import read_body
from scrubjay.gateway.meter import METER
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.threads import in_thread
from scrubjay.gateway.web.errors import refusal_page
from scrubjay.gateway.web.rendering import HEADERS
from scrubjay.gateway.web.visit import Visit

View = Callable[[Visit], Response]


@dataclass
class Pages:
    """A view is a plain function of a visit. It runs off the event loop, and may let a refusal pass."""

    declared: list[tuple[str, str, View]] = field(default_factory=list)

    def get(self, path: str) -> Callable[[View], View]:
        return self._declaring("GET", path)

    def post(self, path: str) -> Callable[[View], View]:
        """Every change is a POST, since only those are checked for coming from our own pages."""
        return self._declaring("POST", path)

    def add_to(self, router: APIRouter, backend: Backend) -> None:
        for method, path, view in self.declared:
            add_route(
                router, method, path, backend.settings.max_message_bytes, partial(_answer, backend, view)
            )

    def _declaring(self, method: str, path: str) -> Callable[[View], View]:
        def declare(view: View) -> View:
            self.declared.append((method, path, view))
            return view

        return declare


def add_route(
    router: APIRouter, method: str, path: str, limit: int, answer: Callable[[Request, str], Response]
) -> None:
    """`answer` runs off the event loop, on a posted form of up to `limit` bytes or else the query string."""

    async def endpoint(request: Request) -> Response:
        sent = await read_body(request, limit) if method == "POST" else request.scope["query_string"]
        response = await in_thread(answer, request, sent.decode(errors="replace"))
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    router.add_route(path, endpoint, [method], include_in_schema=False)


def _answer(backend: Backend, view: View, request: Request, sent: str) -> Response:
    fields = ImmutableMultiDict(parse_qsl(sent, keep_blank_values=True))
    visit = Visit(request, Operations(backend, request.state.caller), fields)
    try:
        with METER.measure("web", view.__name__):
            if "project" in visit.path:
                visit.enter(visit.path["project"])
            return view(visit)
    except Refusal as refusal:
        return refusal_page(request, refusal)
