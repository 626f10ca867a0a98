"""serve, stop and mcp."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.sign_in import MCP_PATH, SSE_PATH
from scrubjay.cli.calling import JsonOption
from scrubjay.cli.output import say, say_json
from scrubjay.cli.stdio import refuse_blank_project, speak
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.runtime.settings import Settings

app = typer.Typer()

Service = Literal["gateway", "ingest", "parse", "embed", "search"]


@app.command()
def serve(
    service: Annotated[Service | None, typer.Option(help="Run one service, not all five.")] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on [default: 127.0.0.1].")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The gateway's port.")] = None,
) -> None:
    """Run the server in the foreground. Other commands start it by themselves."""
    from scrubjay.client.launcher import running_server

    # Until `run` has built the services. It would spend a tenth of the start on modules, which all stay.
    gc.disable()
    home = Home.from_environment()
    if service is None and (running := running_server(home)):
        raise Refusal(
            Code.ALREADY_EXISTS, f"This home's server is running at {running[0].url}. Run `scrubjay stop`."
        )
    flags = {name: value for name, value in {"host": host, "port": port}.items() if value is not None}
    settings = load_settings(home).model_copy(update=flags)

    from scrubjay.runtime.errors import Unavailable
    from scrubjay.serve import run

    try:
        run(settings, home, service)
    except Unavailable as error:
        raise Refusal(Code.UNAVAILABLE, str(error)) from None
    except PermissionError as error:
        raise home.unusable(error) from None
    except ModuleNotFoundError as error:
        message = f"These settings need {error.name}. Install Scrubjay with its `cluster` extra."
        raise Refusal(Code.UNAVAILABLE, message) from None


@app.command()
def stop(as_json: JsonOption = False) -> None:
    """Stop this home's embedded server."""
    from scrubjay.client.launcher import stop_server

    stopped = stop_server(Home.from_environment())
    message = "Stopped." if stopped else "No server was running."
    if as_json:
        say_json({"stopped": stopped, "message": message})
    else:
        say(message)


@app.command()
def mcp(
    project: Annotated[str | None, typer.Option(help="Lock the connection to one project.")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer no tool that writes.")] = False,
    transport: Annotated[
        Literal["stdio", "streamable-http", "sse"],
        typer.Option(help="streamable-http and sse print the address and headers to use."),
    ] = "stdio",
) -> None:
    """Speak MCP to an agent."""
    from scrubjay.client.connection import default_server, narrowing_headers, team_server

    if transport == "stdio":
        speak(project, read_only)
        return
    refuse_blank_project(project)
    say(f"URL: {default_server().url.rstrip('/')}{SSE_PATH if transport == 'sse' else MCP_PATH}")
    key = "$SCRUBJAY_API_KEY" if team_server() else f"<the key in {Home.from_environment().key_file}>"
    for name, value in {"Authorization": f"Bearer {key}", **narrowing_headers(project, read_only)}.items():
        say(f"Header: {name}: {value}")


def load_settings(home: Home) -> Settings:
    from tomllib import TOMLDecodeError

    from pydantic import ValidationError

    from scrubjay.runtime.settings import Settings

    try:
        return Settings.load(home.config_file)
    except (TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"{home.config_file} is not TOML in UTF-8: {error}.") from None
    except OSError as error:
        raise Refusal(Code.UNAVAILABLE, f"{home.config_file} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        faults = "; ".join(
            f"{fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}" for fault in error.errors()
        )
        raise Refusal(Code.INVALID_ARGUMENT, f"Check SCRUBJAY_* and {home.config_file}. {faults}.") from None
