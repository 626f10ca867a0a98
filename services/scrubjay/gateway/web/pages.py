"""How a module declares its pages, and how a page becomes a route."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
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
            _add_route(router, backend, method, path, view)

    def _declaring(self, method: str, path: str) -> Callable[[View], View]:
        def declare(view: View) -> View:
            self.declared.append((method, path, view))
            return view

        return declare


def _add_route(router: APIRouter, backend: Backend, method: str, path: str, view: View) -> None:
    def answer(request: Request, sent: bytes) -> Response:
        fields = ImmutableMultiDict(parse_qsl(sent.decode(errors="replace"), keep_blank_values=True))
        visit = Visit(request, Operations(backend, request.state.caller), fields)
        try:
            with METER.measure("web", view.__name__):
                if "project" in visit.path:
                    visit.enter(visit.path["project"])
                response = view(visit)
        except Refusal as refusal:
            response = refusal_page(request, refusal)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    async def endpoint(request: Request) -> Response:
        limit = backend.settings.max_message_bytes
        sent = await read_body(request, limit) if method == "POST" else request.scope["query_string"]
        return await in_thread(answer, request, sent)

    router.add_route(path, endpoint, [method], include_in_schema=False)
