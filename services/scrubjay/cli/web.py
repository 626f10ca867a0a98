"""The `web` command."""

from __future__ import annotations

import os
import sys
from typing import Annotated
from urllib.parse import quote

import typer

from scrubjay.cli.calling import call_on
from scrubjay.cli.output import say

app = typer.Typer()


@app.command()
def web(
    cloud: Annotated[bool, typer.Option("--cloud", help="Open the team server of the saved login.")] = False,
    browser: Annotated[bool, typer.Option(help="Open a browser, or only print the address.")] = True,
) -> None:
    """Open the web app, signed in."""
    from scrubjay.api.tickets import CREATE_TICKET, SIGN_IN_PATH, TICKET_MINUTES
    from scrubjay.client.connection import cloud_server, default_server

    find_server = cloud_server if cloud else default_server
    ticket = call_on(find_server, CREATE_TICKET).ticket
    url = find_server().url
    # In the fragment, the ticket reaches no proxy's log, and a link preview does not spend it.
    address = f"{url}{SIGN_IN_PATH}#ticket={quote(ticket)}"
    if browser and _opens(address):
        say(f"Opened {url} in your browser.")
    else:
        say(f"Open this address within {TICKET_MINUTES} minutes. It signs you in once.", sys.stderr)
        say(address)


def _opens(address: str) -> bool:
    import webbrowser

    # Without a desktop, Python would start a text browser, which runs no scripts.
    has_desktop = sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return has_desktop and webbrowser.open(address)
