"""What is left for the user to do after an install."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterator

from scrubjay.api.hosts.entry import HOME, KEY, URL, Entry, Launch
from scrubjay.api.hosts.known import Host
from scrubjay.client.home import Home
from scrubjay.client.login import saved_login


def next_steps(host: Host, launch: Launch, is_shared: bool) -> Iterator[str]:
    yield from _credentials(host, launch)
    if is_shared and KEY in launch.env:
        yield f"The entry empties {KEY}, as yours is another server's. So teammates have to log in too."
    if is_shared and not shutil.which("scrubjay"):
        yield "Put `scrubjay` on PATH: a repository's entry names no folder of this machine."
    if is_shared and os.environ.get(HOME):
        yield f"A repository's entry leaves your {HOME} out. To use that home, install with --scope user."
    if is_shared and host.project_step:
        yield host.project_step
    yield f"Restart {host.title}."
    if host.harness:
        yield f"To have it pick up where it left off: scrubjay hook install --harness {host.harness}"


def entry_warnings(host: Host, entry: Entry, is_shared: bool) -> Iterator[str]:
    """About what was kept from an older entry."""
    if entry.get("disabled") is True or entry.get("enabled") is False:
        yield f"The entry was turned off, and still is. Turn it on in {host.title}."
    key = env.get(KEY) if isinstance(env := entry.get(host.env_field), dict) else None
    if is_shared and key and KEY not in str(key):
        yield f"The entry still has the {KEY} that was put there. If that is a key, do not commit it."


def _credentials(host: Host, launch: Launch) -> Iterator[str]:
    url, login = launch.env.get(URL), saved_login(Home.from_environment())
    if url is None:
        if login:
            yield f"The agent gets this home's projects. For all of those on {login.url}, add --cloud."
        return
    is_logged_in = login is not None and login.url == url
    log_in = f"scrubjay cloud login {shlex.quote(url)}"
    if not launch.uses_key_variable:
        if not is_logged_in:
            yield f"Log in, with --key if you have a key: {log_in}"
    elif is_logged_in:
        yield f"No key was written. The agent uses {KEY} if it is given that, and else your saved login."
    elif host.is_desktop:
        yield f"No key was written, and {host.title} may not see {KEY}. Save the key: {log_in} --key"
    else:
        yield f"No key was written. Start {host.title} with {KEY} set, or save the key: {log_in} --key"
