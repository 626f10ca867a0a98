"""One client for this home's personal projects and its team projects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, cast

from scrubjay.api.backups import Backup
from scrubjay.api.base import A, InProject, Operation, R
from scrubjay.api.journal import Blob
from scrubjay.api.projects import PROJECT, Project, ProjectResults, Projects
from scrubjay.api.search import SEARCH, Search
from scrubjay.client import merging
from scrubjay.client.routes import Route, Routes
from scrubjay.client.routing import covers_several, destination, own_names, personal_projects
from scrubjay.client.sdk import Client


class SideBySide(Client):
    """Its own connection is to the embedded server."""

    def __init__(self, routes: Routes, agent: str, project: str | None = None) -> None:
        super().__init__(agent=agent, project=project)
        self._routes = routes
        self._teams = {route: Client(agent=agent, find_server=route.server) for route in routes}

    def call(self, operation: Operation[A, R], arguments: A) -> R:
        arguments = self._in_project(operation, arguments)
        given = dict(arguments)
        if covers_several(operation.name, given):
            return cast(R, self._gather(arguments))
        route, renamed = destination(self._routes, operation.name, given, isinstance(arguments, InProject))
        send = self._teams[route].call if route else super().call
        return cast(R, self._located(send(operation, arguments.model_copy(update=renamed)), route))

    def upload(self, project: str, chunks: Iterable[bytes]) -> Blob:
        route = self._routes.named(project)
        return (
            self._teams[route].upload(route.full_name, chunks) if route else super().upload(project, chunks)
        )

    def download(self, project: str, checksum: str) -> Iterator[bytes]:
        if route := self._routes.named(project):
            return self._teams[route].download(route.full_name, checksum)
        return super().download(project, checksum)

    def backup(self, arguments: Backup) -> Iterator[bytes]:
        route, renamed = destination(self._routes, "backup", dict(arguments), needs_project=False)
        return (
            self._teams[route].backup(arguments.model_copy(update=renamed))
            if route
            else super().backup(arguments)
        )

    def default_project(self, identifier: str) -> str | None:
        """Always a personal one, so the team server is not asked. None if a URL names the project."""
        if self._routes.of_url(identifier, own_names):
            return None
        return next((each["id"] for each in personal_projects() if each["is_default"]), None)

    def close(self) -> None:
        super().close()
        for team in self._teams.values():
            team.close()

    def _gather(self, arguments: object) -> object:
        if isinstance(arguments, Search):
            parts = self._search_parts(arguments)
            return merging.hits(merging.ask(SEARCH, parts), arguments)
        asked = cast(Projects, arguments)
        everything = asked.model_copy(update={"workspace": None})
        parts = [self._personal(everything), *(self._team(route, everything) for route in self._routes)]
        return merging.projects(merging.ask(PROJECT, parts), asked)

    def _search_parts(self, search: Search) -> list[merging.Part]:
        alone = search.model_copy(update={"projects": None, "all_projects": False})
        if search.all_projects:
            return [self._personal(search), *(self._team(route, alone) for route in self._routes)]
        named = {name: self._routes.named(name) for name in search.projects or []}
        own = [name for name, route in named.items() if not route]
        parts = [self._personal(search.model_copy(update={"projects": own}))] if own else []
        return parts + [self._team(route, alone) for route in dict.fromkeys(named.values()) if route]

    def _personal(self, arguments: Any) -> merging.Part:
        def call(operation: Operation[Any, Any], page: Any) -> Any:
            return self._located(Client.call(self, operation, page), None)

        return merging.Part(None, call, arguments)

    def _team(self, route: Route, arguments: Any) -> merging.Part:
        def call(operation: Operation[Any, Any], page: Any) -> Any:
            return self._located(self._teams[route].call(operation, page), route)

        return merging.Part(route.name, call, arguments.model_copy(update={"project": route.full_name}))

    def _located(self, reply: Any, route: Route | None) -> Any:
        """Each result gets the name that reaches its project from here."""
        for result in getattr(reply, "results", None) or []:
            if isinstance(result, Project):
                result.location = "team" if route else "local"
                if route:
                    result.name, result.is_default = route.name, False
                elif self._routes.named(result.name):
                    cast(ProjectResults, reply).warnings.append(
                        f"The name {result.name} means the team's project. The local one is {result.id}."
                    )
            elif name := getattr(result, "project", None):
                result.project = route.name if route else self._own_name(name)
        return reply

    def _own_name(self, name: str) -> str:
        if not self._routes.named(name):
            return name
        [hidden] = super().call(PROJECT, Projects(command="list", project=name)).results
        return hidden.id
