"""backup, restore and export."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, WorkspaceOption, absolute, client
from scrubjay.cli.choosing import one_project, settle
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.output import say, show

app = typer.Typer()

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what is there.")]


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to put it, such as memory.tar.gz.")],
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    overwrite: Overwrite = False,
    as_json: JsonOption = False,
) -> None:
    """Save every project that you manage, or one, with its history, as one verified archive."""
    from scrubjay.api.backups import Backup
    from scrubjay.cli.progress import progress_bars
    from scrubjay.transfer.backup import back_up

    chosen = Backup.parse({"project": project, "workspace": workspace})
    with progress_bars() as report:
        saved = back_up(client(), absolute(file), chosen, overwrite, report)
    show(saved, as_json)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `backup` wrote.")],
    projects: Annotated[
        list[str] | None, typer.Option("--project", "-p", help="Only this project. Repeatable.")
    ] = None,
    name: Annotated[str | None, typer.Option("--as", help="Give the one project another name.")] = None,
    workspace: Annotated[str | None, typer.Option("--workspace", "-w", help="Put the projects here.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Make the projects private.")] = False,
    dry_run: DryRun = False,
    wait: Annotated[bool, typer.Option(help="Return only when the notes are indexed and embedded.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Check a backup, then add its projects to this server. Nothing that exists is replaced."""
    from scrubjay.cli.progress import progress_bars, wait_for_indexing
    from scrubjay.transfer.restore import Choice
    from scrubjay.transfer.restore import restore as restore_file

    _refuse_blank(workspace, *projects or ())
    choice = Choice(projects or (), name, workspace, private, dry_run)
    with progress_bars() as report:
        restored = restore_file(client(), absolute(file), choice, report)
        try:
            for project in restored.projects if wait and not dry_run else ():
                if outages := wait_for_indexing(project.id, report).unavailable:
                    raise Refusal(Code.UNAVAILABLE, " ".join(outages.values()))
        except Refusal as refusal:
            restored.warnings.append(f"The notes are safe, but not yet all indexed. {refusal.message}")
        except KeyboardInterrupt:
            say("The notes are restored. Indexing goes on in the server.", sys.stderr)
            raise
    show(restored, as_json)


@app.command()
def export(
    target: Annotated[Path, typer.Argument(help="A folder for Markdown, or a file for JSON.")],
    project: ProjectOption = None,
    form: Annotated[
        Literal["markdown", "json"] | None,
        typer.Option("--format", help="Left out, json for a name in .json."),
    ] = None,
    overwrite: Overwrite = False,
    as_json: JsonOption = False,
) -> None:
    """Write a project's current files as they are, without their history."""
    from scrubjay.cli.progress import progress_bars
    from scrubjay.transfer.export_folder import export_folder
    from scrubjay.transfer.export_json import export_json

    chosen, target = one_project(project), absolute(target)
    settle(chosen)
    with progress_bars() as report:
        if form == "json" or (form is None and target.suffix.lower() == ".json"):
            exported = export_json(client(), chosen.id, chosen.name, target, overwrite, report)
        else:
            exported = export_folder(client(), chosen.id, target, overwrite, report)
    show(exported, as_json)
    if exported.left_out:
        raise typer.Exit(1)


def _refuse_blank(*names: str | None) -> None:
    """An unset variable in a script must not mean everything."""
    if any(name is not None and not name.strip() for name in names):
        raise Refusal(Code.INVALID_ARGUMENT, "A project's or workspace's name is empty.")
