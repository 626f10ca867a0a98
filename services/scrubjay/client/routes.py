"""Which project names mean a project on the team server. All others are this home's own."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import unquote

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.connection import cloud_server, team_server
from scrubjay.client.home import Home, replace_privately
from scrubjay.client.sockets import Server

_URL_SCHEME = "memory://"


@dataclass(frozen=True)
class Route:
    # What it is called here: its own name, or `full_name` when another project has that.
    name: str
    # As `workspace/name`, which means the same whatever the login's usual workspace.
    full_name: str
    id: str
    url: str

    def is_called(self, name: str) -> bool:
        return name == self.id or is_same_name(name, self.name) or is_same_name(name, self.full_name)

    def server(self) -> Server:
        server = cloud_server()
        if server.url != self.url:
            raise Refusal(
                Code.FORBIDDEN,
                f"{self.name} is on {self.url}, and you are logged in to {server.url}. "
                "Log in there, or run `scrubjay project set-cloud` again.",
            )
        return server


class Routes(tuple[Route, ...]):
    __slots__ = ()

    @classmethod
    def saved(cls, home: Home) -> Routes:
        try:
            return cls(Route(**route) for route in json.loads(home.routes_file.read_text())["team"])
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except OSError as error:
            raise home.unusable(error) from None
        except (ValueError, TypeError, LookupError):
            advice = "Delete it, then run `scrubjay project set-cloud` for each team project."
            raise Refusal(Code.INVALID_ARGUMENT, f"{home.routes_file} is damaged. {advice}") from None

    @classmethod
    def in_force(cls) -> Routes:
        """SCRUBJAY_URL sends every call to one server."""
        return cls() if team_server() else cls.saved(Home.from_environment())

    def named(self, name: str) -> Route | None:
        return next((route for route in self if route.is_called(name)), None)

    def of_url(self, identifier: str, own_names: Callable[[], Sequence[str]]) -> Route | str | None:
        """The team project, or the name of the personal one, that a memory:// URL starts with."""
        for name in projects_in_url(identifier):
            # A personal project wins over a team's workspace of its name, so it is asked about first.
            if found := self.named(name) or next((n for n in own_names() if is_same_name(n, name)), None):
                return found
        return None

    def which_project(self, own_names: Callable[[], Sequence[str]]) -> Refusal:
        try:
            personal = ", ".join([name for name in own_names() if not ("/" in name or self.named(name))][:50])
        except Refusal:
            personal = "unavailable"
        return Refusal(
            Code.INVALID_ARGUMENT,
            "Say which project, with the `project` argument. "
            f"Personal: {personal or 'none'}. Team: {', '.join(route.name for route in self)}.",
        )


@contextmanager
def changing_routes(home: Home) -> Iterator[list[Route]]:
    from filelock import FileLock

    home.create()
    try:
        with FileLock(home.routes_file.with_suffix(".lock")):
            routes = list(Routes.saved(home))
            yield routes
            replace_privately(home.routes_file, json.dumps({"team": [asdict(route) for route in routes]}))
    except OSError as error:
        raise home.unusable(error) from None


def is_same_name(first: str, second: str) -> bool:
    """As a server compares them."""
    from scrubjay.notes.paths import slugify

    return slugify(first) == slugify(second)


def naming_argument(operation: str, arguments: Mapping[str, Any]) -> str:
    """The argument in which this call names its project."""
    if operation == "project_delete":
        return "name"
    if operation == "project" and (arguments.get("command") == "create" or not arguments.get("project")):
        return "name"
    return "project"


def project_named(operation: str, arguments: Mapping[str, Any]) -> str:
    name = str(arguments.get(naming_argument(operation, arguments)) or "")
    workspace = arguments.get("workspace")
    return f"{workspace}/{name}" if workspace and name and "/" not in name else name


def projects_in_url(identifier: str) -> list[str]:
    """The names that a memory:// URL may give its project: `name`, then `workspace/name`."""
    if not (identifier := identifier.strip()).startswith(_URL_SCHEME):
        return []
    folders = [unquote(name) for name in identifier.removeprefix(_URL_SCHEME).split("/")[:-1]]
    return ["/".join(folders[:depth]) for depth in (1, 2)[: len(folders)]]
