"""status, reindex and model fetch."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, call
from scrubjay.cli.output import show, tell
from scrubjay.cli.run import load_settings
from scrubjay.client.home import Home

app = typer.Typer()
model = typer.Typer(help="Manage the models' files.", no_args_is_help=True)
app.add_typer(model, name="model")


@app.command()
def status(
    project: ProjectOption = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait for bound folders and every stage.")] = False,
    timeout: Annotated[float | None, typer.Option(min=0, help="Seconds to wait at most.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show how far indexing has come, and any file that has a problem."""
    from scrubjay.api.accounts import WHOAMI
    from scrubjay.api.health import RESCAN, STATUS

    if not wait and timeout is None:
        show(call(STATUS, project=project), as_json)
        return
    # A read-only key may not ask for a scan, but it may wait.
    if not call(WHOAMI).read_only:
        call(RESCAN, project=project)
    show_when_indexed(project, timeout, as_json)


@app.command()
def reindex(
    project: ProjectOption = None,
    search: Annotated[
        bool, typer.Option("--search", help="Only passages and indexes; reuse vectors.")
    ] = False,
    embeddings: Annotated[
        bool, typer.Option("--embeddings", help="Only encode every passage again.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Rebuild everything that is derived from the files, while serving."""
    from scrubjay.api.health import REINDEX

    call(REINDEX, project=project, search=search, embeddings=embeddings)
    show_when_indexed(project, None, as_json)


@model.command()
def fetch(
    to: Annotated[Path | None, typer.Option(help="Also copy it here, for a machine with no network.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Download the encoder and any reranker now, rather than when they are first needed."""
    from scrubjay.embed.fetching import fetch_models
    from scrubjay.runtime.errors import Unavailable

    try:
        lines = list(fetch_models(load_settings(Home.from_environment()), to))
    except (Unavailable, OSError) as error:
        raise Refusal(Code.UNAVAILABLE, str(error)) from None
    tell("\n".join(lines), as_json)


def show_when_indexed(project: str | None, timeout: float | None, as_json: bool) -> None:
    from scrubjay.cli.progress import progress_bars, wait_for_indexing

    with progress_bars() as report:
        reply = wait_for_indexing(project, report, timeout)
    if reply.unavailable:
        raise Refusal(Code.UNAVAILABLE, f"Indexing cannot finish yet.\n{reply.as_text()}")
    show(reply, as_json)
