"""undo, and the commands that give history up."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, WorkspaceOption, call, client, or_default
from scrubjay.cli.confirming import DryRun, Yes, confirm
from scrubjay.cli.output import show

app = typer.Typer()


@app.command()
def undo(
    since: Annotated[str | None, typer.Option(help="Such as 2h, yesterday or a date and time.")] = None,
    key: Annotated[str | None, typer.Option(help="A key's name or id.")] = None,
    agent: Annotated[str | None, typer.Option(help="A program, as `history` names it.")] = None,
    commit: Annotated[str | None, typer.Option(help="Instead: one change, by its request id.")] = None,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Take back one commit, or what a key or an agent changed in every project. Other changes stay."""
    from scrubjay.api.history import UNDO
    from scrubjay.client.side_by_side import SideBySide

    where = {"project": project, "workspace": workspace}
    reply = call(UNDO, since=since, key=key, agent=agent, commit=commit, dry_run=dry_run, **where)
    if not project and isinstance(client(), SideBySide):
        reply.warnings.append("This covers your personal projects. For the team's: scrubjay cloud undo")
    show(reply, as_json)


@app.command()
def purge(
    identifier: Annotated[str, typer.Argument(help="A file, present or deleted.")],
    keep_current: Annotated[bool, typer.Option("--keep-current", help="Only its earlier versions.")] = False,
    project: ProjectOption = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: JsonOption = False,
) -> None:
    """Remove a file and all its versions for good, as when it held a secret."""
    from scrubjay.api.forgetting import PURGE

    asked = {"project": or_default(project, identifier), "keep_current": keep_current}
    reply = call(PURGE, identifier=identifier, dry_run=True, **asked)
    if not dry_run:
        confirm(f"{reply.as_text()}\nThis cannot be undone.", yes)
        # By id, so that it is the very file that was shown.
        reply = call(PURGE, identifier=reply.id, **asked)
    show(reply, as_json)


@app.command()
def prune_history(
    older_than: Annotated[str, typer.Option(help="Such as 90d, 1 year or a date.")],
    project: ProjectOption = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: JsonOption = False,
) -> None:
    """Give up the versions that were replaced or deleted long ago. Those in a snapshot stay."""
    from scrubjay.api.forgetting import PRUNE_HISTORY

    asked = {"project": or_default(project), "older_than": older_than}
    if not (dry_run or yes):
        confirm(f"{call(PRUNE_HISTORY, dry_run=True, **asked).as_text()}\nThis cannot be undone.", yes)
    show(call(PRUNE_HISTORY, dry_run=dry_run, **asked), as_json)


@app.command()
def collect(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Remove now the blobs, embeddings and words that nothing needs."""
    from scrubjay.api.forgetting import COLLECT

    show(call(COLLECT, project=or_default(project)), as_json)
