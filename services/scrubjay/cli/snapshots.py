"""The `snapshot` commands, which are also under `cloud`."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.output import show, tell

app = typer.Typer(help="Mark a project as it is now, and go back to the mark.", no_args_is_help=True)

Snapshot = Annotated[str, typer.Argument(help="A name or id, from `snapshot list`.")]
Within = Annotated[str, typer.Argument(help="A file or folder. Left out: the whole project.")]
PageOption = Annotated[int, typer.Option(help="Counted from 1.")]
DeleteNew = Annotated[bool, typer.Option("--delete-new", help="Also delete the files that were made since.")]


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Such as 'before the import'.")] = "",
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a mark. It copies nothing, and keeps its versions from being pruned."""
    from scrubjay.api.snapshots import CREATE_SNAPSHOT

    show(call(CREATE_SNAPSHOT, name=name, project=or_default(project)), as_json)


@app.command("list")
def list_snapshots(project: ProjectOption = None, page: PageOption = 1, as_json: JsonOption = False) -> None:
    """List the marks, newest first."""
    from scrubjay.api.snapshots import LIST_SNAPSHOTS

    show(call(LIST_SNAPSHOTS, project=or_default(project), page=page), as_json)


@app.command()
def browse(
    snapshot: Snapshot,
    path: Within = "",
    project: ProjectOption = None,
    page: PageOption = 1,
    as_json: JsonOption = False,
) -> None:
    """List the files as they were. `tool read ID --version N` reads one."""
    from scrubjay.api.snapshots import BROWSE_SNAPSHOT

    show(call(BROWSE_SNAPSHOT, snapshot=snapshot, path=path, project=or_default(project), page=page), as_json)


@app.command()
def delete(snapshot: Snapshot, project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Remove a mark. Its versions stay until history is pruned."""
    from scrubjay.api.snapshots import DELETE_SNAPSHOT

    deleted = call(DELETE_SNAPSHOT, snapshot=snapshot, project=or_default(project))
    tell(f"Deleted snapshot {deleted.name or deleted.id}.", as_json, deleted.model_dump(mode="json"))


@app.command()
def restore(
    snapshot: Snapshot,
    path: Within = "",
    delete_new: DeleteNew = False,
    project: ProjectOption = None,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Take a file, a folder or the project back to a snapshot, as new versions."""
    from scrubjay.api.snapshots import RESTORE_SNAPSHOT

    how = {"delete_new": delete_new, "dry_run": dry_run}
    show(call(RESTORE_SNAPSHOT, snapshot=snapshot, path=path, project=or_default(project), **how), as_json)


def restore_from(
    snapshot: Annotated[str, typer.Option(help="A name or id, from `cloud snapshot list`.")],
    path: Within = "",
    delete_new: DeleteNew = False,
    project: ProjectOption = None,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Take a file, a folder or the project back to a snapshot, as new versions."""
    restore(snapshot, path, delete_new, project, dry_run, as_json)
