"""tidy, orphans and graph."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.output import note, show

app = typer.Typer()

PathOption = Annotated[str | None, typer.Option(help="Only the notes in this folder.")]


@app.command()
def tidy(
    project: ProjectOption = None,
    path: PathOption = None,
    limit: Annotated[int | None, typer.Option(help="The most to list of each kind. By default 20.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Make the changes that lose nothing.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(help="With --apply: repeats, broken-links or mentions. Repeatable.")
    ] = None,
    dry_run: DryRun = False,
    request_id: Annotated[str | None, typer.Option(help="With --apply: to repeat it safely.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Report near-duplicates, broken links, orphans, expired facts and links worth adding."""
    from scrubjay.api.tidying import APPLY_TIDY, TIDY

    if not apply:
        if only or request_id:
            raise Refusal(Code.INVALID_ARGUMENT, "--only and --request-id go with --apply.")
        show(call(TIDY, project=or_default(project), path=path, limit=limit), as_json)
        return
    asked = {"path": path, "only": only, "dry_run": dry_run, "request_id": request_id}
    done = call(APPLY_TIDY, project=or_default(project), **asked)
    # A team project may have another name here than on its server, and the undo must find it.
    done.project = project or done.project
    show(done, as_json)


@app.command()
def orphans(
    project: ProjectOption = None,
    path: PathOption = None,
    limit: Annotated[int | None, typer.Option(help="The most to list. By default 2,000.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the notes with no link to or from another note."""
    from scrubjay.api.graph import ORPHANS

    show(call(ORPHANS, project=or_default(project), path=path, limit=limit), as_json)


@app.command()
def graph(
    identifier: Annotated[str | None, typer.Argument(help="Only this note and those around it.")] = None,
    depth: Annotated[int | None, typer.Option(help="How many links to follow from it. By default 1.")] = None,
    path: PathOption = None,
    form: Annotated[str, typer.Option("--format", help="json, dot or mermaid.")] = "json",
    max_notes: Annotated[int | None, typer.Option(help="By default 2,000.")] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the notes and their links: the whole project, a folder, or one note's neighbourhood."""
    from scrubjay.api.graph import GRAPH

    asked = {"identifier": identifier, "depth": depth, "path": path, "max_notes": max_notes}
    reply = call(GRAPH, project=or_default(project, identifier), format=form, **asked)
    show(reply, as_json or reply.drawing is None)
    # Standard output is for the program that draws it.
    for warning in reply.warnings:
        note(warning)
