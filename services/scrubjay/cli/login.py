"""cloud login, logout and status."""

from __future__ import annotations

import getpass
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, call_on
from scrubjay.cli.output import note, say, tell
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.base import Reply

app = typer.Typer()


@app.command()
def login(
    url: Annotated[
        str | None, typer.Argument(help="The team server. Default: SCRUBJAY_URL, or the last one.")
    ] = None,
    key: Annotated[bool, typer.Option("--key", help="Type an API key, or pipe it in.")] = False,
    allow_http: Annotated[
        bool, typer.Option("--allow-http", help="Send the key unencrypted, on a network that you trust.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Log in to a team server, through its sign-in service or with a key."""
    from scrubjay.api.accounts import WHOAMI
    from scrubjay.client.connection import team_server
    from scrubjay.client.device_flow import sign_in
    from scrubjay.client.login import Login, save_login, saved_login
    from scrubjay.client.sockets import Server, server_address, socket_to

    home, named = Home.from_environment(), team_server()
    if url is None and (known := named or saved_login(home)):
        url = known.url
    if url is None:
        raise Refusal(Code.INVALID_ARGUMENT, "Name the server: `scrubjay cloud login https://HOST`.")
    new = Login(server_address(url), allow_http=allow_http)
    # A bad address is refused before anyone is asked for a key.
    socket_to(new.url)
    new.require_privacy()
    new = replace(new, key=_read_key()) if key else replace(new, tokens=sign_in(new.url, _show_code))
    account = call_on(lambda: Server(new.url, new.bearer), WHOAMI)
    save_login(home, new)
    _show(new.url, "saved key" if key else "sign-in", account, as_json)
    if named and (named.key or named.url != new.url):
        winner = "SCRUBJAY_API_KEY" if named.url == new.url else "SCRUBJAY_URL"
        note(f"commands use {winner} in place of this login while it is set.")


@app.command()
def logout(as_json: JsonOption = False) -> None:
    """Forget the saved login, and have the sign-in service revoke it."""
    from scrubjay.client.login import forget_login

    saved, revoked = forget_login(Home.from_environment()), False
    message = f"Logged out of {saved.url}." if saved else "You were not logged in."
    if saved and saved.tokens and saved.tokens.revocation_endpoint:
        try:
            saved.tokens.revoke()
            revoked = True
        except Refusal as refusal:
            message += f" The sign-in was not revoked: {refusal.message}"
    elif saved and saved.tokens:
        message += " The sign-in service offers no revocation, so end the session there."
    elif saved:
        message += " The key works until it is revoked, with `scrubjay key revoke`."
    tell(message, as_json, {"url": saved.url if saved else None, "revoked": revoked, "message": message})


@app.command()
def status(as_json: JsonOption = False) -> None:
    """Show the team server, and who you are there."""
    from scrubjay.api.accounts import WHOAMI
    from scrubjay.client.connection import cloud_server
    from scrubjay.client.login import saved_login

    server = cloud_server()
    saved = saved_login(Home.from_environment()) if server.renew else None
    credential = "SCRUBJAY_API_KEY" if saved is None else "sign-in" if saved.tokens else "saved key"
    _show(server.url, credential, call_on(cloud_server, WHOAMI), as_json)


def _read_key() -> str:
    try:
        key = (getpass.getpass("API key: ") if sys.stdin.isatty() else sys.stdin.readline(4096)).strip()
    except (EOFError, UnicodeError):
        key = ""
    if not (key and key.isascii() and key.isprintable()):
        raise Refusal(Code.INVALID_ARGUMENT, "That is no key. Type one when asked, or pipe it in.")
    return key


def _show_code(page: str, code: str) -> None:
    say(f"Open {page}\nand enter or confirm the code {code}\nWaiting for you to sign in...", sys.stderr)


def _show(url: str, credential: str, account: Reply, as_json: bool) -> None:
    fields = {"url": url, "credential": credential, **account.model_dump(mode="json")}
    tell(f"Logged in to {url} ({credential}).\n{account.as_text()}", as_json, fields)
