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
from scrubjay.client.routing import covers_several, destination, own_names, require_within

Json = dict[str, Any]


def json_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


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
        self._within = cache(lambda route: Connection(route.server, route.full_name, read_only))
        if self._lock:
            self._usual = Connection(self._lock.server, self._lock.full_name, read_only)
        else:
            self._usual = Connection(default_server, project, read_only)

    def line_for(self, method: str, params: Json) -> Line | Callable[[], Json]:
        """Or, for a call that covers both servers, the function that makes its result."""
        operation = str(params.get("name")).removeprefix("bm_")
        arguments = json_object(params.get("arguments"))
        if self._lock:
            require_within(self._lock, operation, arguments)
        if self._is_locked or not (routes := Routes.in_force()):
            return Line(self._usual)
        if method == "resources/read":
            return self._line_to_resource(routes, str(params.get("uri")))
        if method in ("prompts/get", "resources/list", "completion/complete"):
            return self._line_to_look_up(routes, method, params)
        if method != "tools/call":
            is_impersonal = method in ("initialize", "ping", "server/discover") or method.endswith("/list")
            return Line(self._usual, spare=self._team(routes[0]) if is_impersonal else None)
        if covers_several(operation, arguments):
            return lambda: _gathered(routes, operation, arguments)
        route, renamed = destination(routes, operation, arguments, needs_project=True)
        connection = self._team(route) if route else self._usual
        return Line(connection, route is not None, arguments | renamed if renamed else None)

    def _line_to_resource(self, routes: Routes, uri: str) -> Line:
        if uri.rstrip("/") == "memory://man":
            return Line(self._usual, spare=self._team(routes[0]))
        return self._line_within(destination(routes, "read", {"identifier": uri}, needs_project=True)[0])

    def _line_to_look_up(self, routes: Routes, method: str, params: Json) -> Line | Callable[[], Json]:
        """A prompt or a completion goes to the project that it names. Without one, it may hold no text."""
        given = json_object(json_object(params.get("context", params)).get("arguments"))
        completed = json_object(params.get("argument"))
        if (project := str(given.get("project") or "").strip()) and completed.get("name") != "project":
            return self._line_within(routes.named(project))
        if method == "prompts/get" and (given.get("topic") or given.get("query")):
            raise routes.which_project(own_names)
        return lambda: _looked_up(routes, method, params)

    def _line_within(self, route: Route | None) -> Line:
        """For a message whose `project` is not replaced: a lock says which workspace's project it means."""
        return Line(self._within(route), is_team=True) if route else Line(self._usual)


def _looked_up(routes: Routes, method: str, params: Json) -> Json:
    """The results that list projects or recent changes, and so need both servers. They only read."""
    from scrubjay.api import prompts, resources
    from scrubjay.client.side_by_side import SideBySide

    with closing(SideBySide(routes, "mcp")) as client:
        if method == "resources/list":
            result = resources.list_resources(client.call) | {"ttlMs": 0, "cacheScope": "private"}
        elif method == "prompts/get":
            given = json_object(params.get("arguments"))
            result = prompts.get_prompt(client.call, str(params.get("name")), given)
        else:
            argument = json_object(params.get("argument"))
            result = resources.complete(
                client.call, str(argument.get("name")), str(argument.get("value")), {}
            )
    return result | {"resultType": "complete"}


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
