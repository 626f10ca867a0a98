"""The client that the command line uses."""

from __future__ import annotations

from scrubjay.client.routes import Routes
from scrubjay.client.sdk import Client


def connect(*, project: str | None = None, agent: str = "sdk") -> Client:
    """Like `Client()`, but it also reaches the team projects that `project set-cloud` has named."""
    if routes := Routes.in_force():
        from scrubjay.client.side_by_side import SideBySide

        return SideBySide(routes, agent, project)
    return Client(agent=agent, project=project)
