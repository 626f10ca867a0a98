"""Whether the server that an entry leads to has its project. A host would hide the mistake."""

from __future__ import annotations

from contextlib import closing
from functools import partial

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.hosts.entry import URL, Launch
from scrubjay.api.projects import PROJECT
from scrubjay.client.connecting import connect
from scrubjay.client.connection import key_variable
from scrubjay.client.home import Home
from scrubjay.client.login import saved_login, server_of
from scrubjay.client.sdk import Client

_AGENT = "command line"


def check_project(launch: Launch, project: str) -> list[str]:
    """Refuses a project that is not there. A server that cannot say, as before a login, gets a remark."""
    try:
        with closing(_client(launch)) as client:
            client.call(PROJECT, PROJECT.arguments.parse({"command": "list", "project": project}))
    except Refusal as refusal:
        if refusal.code in (Code.NOT_FOUND, Code.INVALID_ARGUMENT):
            raise
        return [f"The project {project!r} was not checked. {refusal.message}"]
    return []


def _client(launch: Launch) -> Client:
    """With the credentials that the bridge will have."""
    if (url := launch.env.get(URL)) is None:
        return connect(agent=_AGENT)
    if launch.uses_key_variable:
        return Client(url, key_variable(), _AGENT)
    home = Home.from_environment()
    if (login := saved_login(home)) and login.url == url:
        return Client(agent=_AGENT, find_server=partial(server_of, home, login))
    raise Refusal(Code.FORBIDDEN, f"You are not logged in to {url}.")
