"""Calls to one project. They go as plain JSON, since loading the SDK's models would double a hook's time."""

from __future__ import annotations

import json
import subprocess
import sys
import uuid
from contextlib import closing, suppress
from typing import Any
from urllib.parse import quote

from scrubjay.api import headers
from scrubjay.api.errors import Code, Refusal
from scrubjay.client.connection import Connection, default_server, team_server
from scrubjay.client.home import Home
from scrubjay.client.launcher import running_server
from scrubjay.client.routes import Route, Routes
from scrubjay.client.sockets import Server

_START = "from scrubjay.client.connection import embedded_server; embedded_server()"


def server_of(project: str) -> str:
    """The address that this name leads to. Empty for the home's own server, whose port may change."""
    team = _route(project) or team_server()
    return team.url if team else ""


def routed_id(project: str) -> str | None:
    """The id of the team's project that `project set-cloud` gave this name to."""
    route = _route(project)
    return route.id if route else None


class Memory:
    """Thread-safe. The server is told to refuse any other project."""

    def __init__(self, name: str, project_id: str = "", agent: str = "hook") -> None:
        route = _route(name)
        self._server = route.server() if route else _started_server()
        self._project = project_id or (route.full_name if route else name)
        self._agent = agent

    def call(self, operation: str, **arguments: object) -> dict[str, Any]:
        body = json.dumps({"project": self._project, **arguments}).encode()
        about = {headers.AGENT: quote(self._agent), headers.REQUEST_ID: uuid.uuid4().hex}
        with closing(Connection(lambda: self._server, self._project)) as connection:
            answer = connection.post(f"/api/v1/{operation}", body, about)
        with suppress(ValueError):
            if answer.status == 200 and isinstance(reply := json.loads(answer.body), dict):
                return reply
        raise answer.refusal()

    def read(self, identifier: str, **arguments: object) -> dict[str, Any] | None:
        try:
            return self.call("read", identifier=identifier, **arguments)
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            return None


def _route(project: str) -> Route | None:
    return Routes.in_force().named(project)


def _started_server() -> Server:
    if not team_server() and not running_server(Home.from_environment()):
        # A process of its own starts it, and so holds the start lock even after a hook's deadline.
        subprocess.run(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            check=False,
        )
    return default_server()
