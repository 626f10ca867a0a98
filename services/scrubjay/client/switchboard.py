"""Puts each of the bridge's messages through to the embedded server or the team server."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.connection import Connection, default_server
from scrubjay.client.routes import Route, Routes
from scrubjay.client.routing import covers_several, destination, require_within

Json = dict[str, Any]


class Line(NamedTuple):
    """Where a message goes."""

    connection: Connection
    is_team: bool = False
    # In place of the tool's own.
    arguments: Json | None = None
    # For a message that holds nobody's text, and that any server can answer.
    spare: Connection | None = None


class Switchboard:
    """Routes are read for each message, so `set-cloud` takes effect at once. A lock never moves."""

    def __init__(self, project: str | None, read_only: bool) -> None:
        self._is_locked = project is not None
        self._lock = Routes.in_force().named(project) if project else None
        self._team = cache(lambda route: Connection(route.server, None, read_only))
        if self._lock:
            self._usual = Connection(self._lock.server, self._lock.full_name, read_only)
        else:
            self._usual = Connection(default_server, project, read_only)

    def line_for(self, method: str, params: Json) -> Line | Callable[[], Json]:
        """Or, for a call that covers both servers, the function that makes its result."""
        operation = str(params.get("name")).removeprefix("bm_")
        given = params.get("arguments")
        arguments = given if isinstance(given, dict) else {}
        if self._lock:
            require_within(self._lock, operation, arguments)
        if self._is_locked or not (routes := Routes.in_force()):
            return Line(self._usual)
        if method == "resources/read":
            return self._line(destination(routes, "read", {"identifier": params.get("uri")}, True)[0], None)
        if method != "tools/call":
            is_impersonal = method in ("initialize", "ping", "server/discover") or method.endswith("/list")
            return Line(self._usual, spare=self._team(routes[0]) if is_impersonal else None)
        if covers_several(operation, arguments):
            return lambda: _gathered(routes, operation, arguments)
        route, renamed = destination(routes, operation, arguments, needs_project=True)
        return self._line(route, arguments | renamed if renamed else None)

    def _line(self, route: Route | None, arguments: Json | None) -> Line:
        return Line(self._team(route) if route else self._usual, route is not None, arguments)


def _gathered(routes: Routes, name: str, given: Json) -> Json:
    """These calls only read, so a read-only connection needs no guard here."""
    from scrubjay.api.operations import TOOLS
    from scrubjay.client.side_by_side import SideBySide

    operation = next(tool for tool in TOOLS if tool.name == name)
    given = dict(given)
    output_format = given.pop("output_format", None) or operation.default_format
    if output_format not in ("text", "json"):
        raise Refusal(Code.INVALID_ARGUMENT, "output_format is text or json.")
    with closing(SideBySide(routes, "mcp")) as client:
        reply = client.call(operation, operation.arguments.parse(given))
    text = reply.as_text() if output_format == "text" else reply.model_dump_json()
    structured = {"structuredContent": json.loads(text)} if output_format == "json" else {}
    return {
        "content": [{"type": "text", "text": text}],
        "isError": False,
        "resultType": "complete",
        **structured,
    }
