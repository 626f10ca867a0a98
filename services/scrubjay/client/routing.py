"""Which server a call goes to, once this home has team projects. It imports little, for the bridge."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.connection import Connection, embedded_server
from scrubjay.client.routes import Route, Routes, naming_argument, project_named

# Without a project, these cover all of the personal ones, or none. Any other would be left to guess.
_NEED_NO_PROJECT = {
    *("project", "man", "status", "doctor", "rescan", "reindex"),
    *("reset", "resync", "collect", "undo"),
}

Arguments = Mapping[str, Any]


def covers_several(operation: str, arguments: Arguments) -> bool:
    if project_named(operation, arguments):
        return False
    if operation == "project":
        return arguments.get("command") in ("list", "recent")
    return operation == "search" and bool(arguments.get("projects") or arguments.get("all_projects"))


def destination(
    routes: Routes, operation: str, arguments: Arguments, needs_project: bool
) -> tuple[Route | None, dict[str, Any]]:
    """The team project that the call names, if any, and the arguments to replace for its server."""
    if name := project_named(operation, arguments):
        route = routes.named(name)
        if route is None:
            return None, {}
        _require_sense(route, operation, arguments)
        return route, {naming_argument(operation, arguments): route.full_name}
    if needs_project and (several := _projects_listed(arguments)):
        return _one_server(routes, several)
    if not needs_project or operation in _NEED_NO_PROJECT:
        return None, {}
    names = cache(own_names)
    found = routes.of_url(str(arguments.get("identifier") or ""), names)
    if found is None:
        raise routes.which_project(names)
    return (found, {"project": found.full_name}) if isinstance(found, Route) else (None, {"project": found})


def require_within(lock: Route, operation: str, arguments: Arguments) -> None:
    """The server would refuse another project too, but only after it had been sent the call's text."""
    workspace = lock.full_name.partition("/")[0]
    for name in filter(None, [project_named(operation, arguments), *_projects_listed(arguments)]):
        if not (lock.is_called(name) or lock.is_called(f"{workspace}/{name}")):
            raise Refusal(Code.NOT_FOUND, f"There is no project {name!r}. The projects are: {lock.name}.")


def _projects_listed(arguments: Arguments) -> list[str]:
    """An agent may send the list as one string."""
    several = arguments.get("projects") or []
    names = map(str, several) if isinstance(several, list) else str(several).strip("[]").split(",")
    return [name for each in names if (name := each.strip(" '\""))]


def _one_server(routes: Routes, names: list[str]) -> tuple[Route | None, dict[str, Any]]:
    named = [routes.named(name) for name in names]
    if len({route and route.url for route in named}) > 1:
        raise Refusal(Code.INVALID_ARGUMENT, "Those projects are on several servers. Name one at a time.")
    return named[0], {"projects": [route.full_name for route in named if route]} if named[0] else {}


def _require_sense(route: Route, operation: str, arguments: Arguments) -> None:
    if operation == "project" and arguments.get("command") == "create":
        advice = "Choose another name, or run `scrubjay project set-local` first."
        raise Refusal(Code.ALREADY_EXISTS, f"{route.name} means a team project here. {advice}")
    if operation == "default_project":
        message = "A team project cannot be the default, where personal text would go unasked."
        raise Refusal(Code.INVALID_ARGUMENT, f"{message} Name it with --project each time.")


def own_names() -> list[str]:
    """Each personal project's name, and its `workspace/name`."""
    return [
        name
        for each in personal_projects()
        for name in (each["name"], f"{each['workspace']}/{each['name'].rpartition('/')[2]}")
    ]


def personal_projects() -> Iterator[dict[str, Any]]:
    with closing(Connection(embedded_server)) as connection:
        for page in itertools.count(1):
            asked = json.dumps({"command": "list", "page": page}).encode()
            answer = connection.post("/api/v1/project", asked, {})
            if answer.status != 200:
                raise answer.refusal()
            listed = json.loads(answer.body)
            yield from listed["results"]
            if not listed["has_more"]:
                return
