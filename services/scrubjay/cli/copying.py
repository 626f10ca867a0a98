"""The `cloud` commands that copy in one direction or compare, and so never delete."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, cast

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, call, visible
from scrubjay.cli.choosing import one_project
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.team_folders import binding, chosen, only, real, team_folder
from scrubjay.cli.transfers import Folder, NameOption, finish, running
from scrubjay.client.sync.choices import OnConflict

app = typer.Typer()

ConflictOption = Annotated[OnConflict, typer.Option(help="What to do if both sides changed a file.")]


@app.command()
def push(
    folder: Folder = None,
    project: NameOption = None,
    on_conflict: ConflictOption = OnConflict.FAIL,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Upload what is new or changed in the folder. Nothing is deleted."""
    from scrubjay.client.sync import one_way

    target = only(chosen(project, folder))
    if folder and project and not dry_run:
        target = binding(target.project, folder)
    with running(target):
        report = one_way.push(target, on_conflict, dry_run)
    finish([report], as_json)


@app.command()
def pull(
    folder: Folder = None,
    project: NameOption = None,
    on_conflict: ConflictOption = OnConflict.FAIL,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Download what the folder lacks, or has in an older version. Nothing is deleted."""
    from tempfile import TemporaryDirectory

    from scrubjay.client.sync import one_way

    target = only(chosen(project, folder))
    place = str(target.folder)
    with ExitStack() as cleanup:
        if folder and project and not dry_run:
            target = binding(target.project, folder, create=True)
        elif folder and project and not target.folder.exists():
            target.folder = Path(cleanup.enter_context(TemporaryDirectory()))
        with running(target):
            report = one_way.pull(target, on_conflict, dry_run)
    finish([report.model_copy(update={"folder": place}) if dry_run else report], as_json)


@app.command()
def check(
    folder: Annotated[Path | None, typer.Argument(help="Left out, the bound one.")] = None,
    project: NameOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare every file with the team project, changing nothing. Exits 1 if any differs."""
    from scrubjay.client.sync import one_way

    reports = [one_way.check(target) for target in chosen(project, folder)]
    finish(reports, as_json)
    if any(report.differences for report in reports):
        raise typer.Exit(1)


@app.command()
def upload(
    path: Annotated[
        Path, typer.Argument(help="A file, or a folder whose contents go to the project's root.")
    ],
    project: NameOption = None,
    create_project: Annotated[
        bool, typer.Option("--create-project", help="Create the project if there is none.")
    ] = False,
    on_conflict: ConflictOption = OnConflict.FAIL,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Copy a file or a folder into a team project once, without binding it."""
    from scrubjay.api.projects import PROJECT, Project
    from scrubjay.client.sync import one_way

    path = real(path)
    if not path.exists():
        raise Refusal(Code.NOT_FOUND, f"{path} does not exist. Check the path.")
    if create_project and project and not visible(project):
        if dry_run:
            raise Refusal(Code.NOT_FOUND, f"There is no project {project} yet, and a dry run creates none.")
        [found] = cast("list[Project]", call(PROJECT, command="create", name=project).results)
    else:
        found = one_project(project)
    folder, name = (path, "") if path.is_dir() else (path.parent, path.name)
    with running(target := team_folder(found, folder)):
        report = one_way.upload(target, name, on_conflict, dry_run)
    finish([report], as_json)
