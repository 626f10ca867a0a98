"""The first page: the caller's projects."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.projects import PROJECT, Project
from scrubjay.gateway.web import addresses
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@pages.get("/")
def start(visit: Visit) -> Response:
    if len(visit.projects) == 1:
        return visit.go_to(addresses.project(visit.projects[0].id))
    return visit.page("projects.html")


@pages.get("/projects")
def projects(visit: Visit) -> Response:
    return visit.page("projects.html")


@pages.post("/projects")
def create_project(visit: Visit) -> Response:
    [created] = visit.ask(
        PROJECT, command="create", **visit.filled("name", "workspace", "visibility")
    ).results
    assert isinstance(created, Project)
    return visit.go_to(addresses.project(created.id))
