"""How a host is to start the bridge. It never holds a key: any settings file may end up in a repository."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.hosts.entry import HOME, KEY, URL, Launch, narrowing_flags
from scrubjay.client.connection import key_variable, team_server
from scrubjay.client.home import Home
from scrubjay.client.login import LOG_IN, saved_login
from scrubjay.client.sockets import server_address, socket_to


def launch(is_shared: bool, url: str | None, project: str | None, read_only: bool) -> Launch:
    """A shared entry runs on other people's machines. Any other must run without this shell."""
    arguments = ["mcp", *narrowing_flags(project, read_only)]
    env = {} if is_shared else _paths_of_this_shell()
    named = team_server()
    has_key = bool(url and key_variable())
    is_anothers_key = has_key and named is not None and named.url != url
    if url:
        env[URL] = url
    if is_anothers_key:
        # A host that passes its variables on would send that key here.
        env[KEY] = ""
    program = ["scrubjay"] if is_shared else this_program()
    uses_key = has_key and not is_anothers_key
    # A teammate may have a key, where this user has a login.
    passes_key = uses_key or bool(is_shared and url and not is_anothers_key)
    return Launch([*program, *arguments], env, uses_key, passes_key)


def team_url(typed: str | None, cloud: bool) -> str | None:
    """None for this home's own server."""
    if typed is None and (named := team_server()):
        typed = named.url
    if typed is None and cloud:
        if not (login := saved_login(Home.from_environment())):
            raise Refusal(Code.FORBIDDEN, f"You are not logged in. {LOG_IN}")
        typed = login.url
    if typed is None:
        return None
    url = server_address(typed)
    if any(mark in url for mark in "@?#"):
        raise Refusal(
            Code.INVALID_ARGUMENT,
            "The server's address has a user, a query or a fragment, which may be a key. "
            "Write it as https://host:port.",
        )
    socket_to(url)
    return url


def this_program() -> list[str]:
    """By absolute path. A link on PATH is preferred to its target, which an upgrade may move."""
    installed = shutil.which("scrubjay", path=sysconfig.get_path("scripts"))
    if installed is None:
        return [sys.executable, "-P", "-m", "scrubjay"]
    on_path = shutil.which("scrubjay")
    return [str(Path(on_path if on_path and Path(on_path).samefile(installed) else installed).absolute())]


def _paths_of_this_shell() -> dict[str, str]:
    """The variables that say where the home is, and which certificates to trust."""
    env = {HOME: str(Home.from_environment().root)} if os.environ.get(HOME) else {}
    for name in ["SSL_CERT_FILE"] if env else ["XDG_DATA_HOME", "SSL_CERT_FILE"]:
        if path := os.environ.get(name):
            env[name] = str(Path(path).absolute())
    return env
