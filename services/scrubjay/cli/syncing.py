"""The `cloud` commands that copy files between a folder and a team project."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli import team_folders
from scrubjay.cli.calling import JsonOption, all_projects, call, or_default
from scrubjay.cli.output import say, show
from scrubjay.cli.team_folders import agrees, binding, chosen, only, real, team_bindings, team_folder, visible
from scrubjay.client.sync.choices import OnConflict

if TYPE_CHECKING:
    from scrubjay.client.sync.report import Report
    from scrubjay.client.sync.team import TeamFolder

app = typer.Typer()

_STOP_SECONDS = 3.0

NameOption = Annotated[str | None, typer.Option("--project", "--name", "-p", help="A project's name.")]
Folder = Annotated[Path | None, typer.Argument(help="With --project: the folder to bind it to from now on.")]
ConflictOption = Annotated[OnConflict, typer.Option(help="What to do if both sides changed a file.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Only show what would be done.")]


@app.command()
def sync(
    folder: Folder = None,
    project: NameOption = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep in step until interrupted.")] = False,
    confirm_deletions: Annotated[
        bool, typer.Option("--confirm-deletions", help="Go on with the deletions that sync is holding.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Bring folders and their team projects into step, in both directions."""

    def find() -> list[TeamFolder]:
        targets = chosen(project, folder)
        if confirm_deletions:
            only(targets)
        # A bound folder that is missing may be an unmounted drive, so it is not made again.
        if folder and project and team_bindings().all().get(targets[0].project.id) != targets[0].folder:
            return [binding(targets[0].project, folder, create=True)]
        return targets

    def confirm(reasons: str) -> bool:
        return confirm_deletions or agrees(f"{reasons} Delete them on the other side too?")

    if watch:
        _watch(find, confirm, as_json)
    else:
        targets = find()
        sync_one = _sync_once if len(targets) == 1 else _sync_among_others
        finish([sync_one(target, confirm) for target in targets], as_json)


@app.command()
def push(
    folder: Folder = None,
    project: NameOption = None,
    on_conflict: ConflictOption = OnConflict.FAIL,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Upload what is new or changed in the folder. Nothing is deleted."""
    from scrubjay.client.sync import one_way

    target = only(chosen(project, folder))
    if folder and project and not dry_run:
        target = binding(target.project, folder)
    with _running(target):
        report = one_way.push(target, on_conflict, dry_run)
    finish([report], as_json)


@app.command()
def pull(
    folder: Folder = None,
    project: NameOption = None,
    on_conflict: ConflictOption = OnConflict.FAIL,
    dry_run: DryRunOption = False,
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
        with _running(target):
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
    dry_run: DryRunOption = False,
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
        found = cast("list[Project]", call(PROJECT, command="create", name=project).results)
    else:
        found = list(all_projects(or_default(project) if project is None else project))
    if len(found) != 1:
        raise Refusal(Code.INVALID_ARGUMENT, "Say which project, with --project NAME.")
    folder, name = (path, "") if path.is_dir() else (path.parent, path.name)
    with _running(target := team_folder(found[0], folder)):
        report = one_way.upload(target, name, on_conflict, dry_run)
    finish([report], as_json)


@app.command()
def unbind(
    folder: Annotated[Path, typer.Argument(help="A folder that `cloud sync` keeps in step.")],
    as_json: JsonOption = False,
) -> None:
    """Stop syncing a folder. Its files and its project stay as they are."""
    from scrubjay.api.health import Done

    folder, bound = real(folder), team_bindings().all()
    if not (projects := [project_id for project_id, place in bound.items() if place == folder]):
        others = f" These are: {', '.join(map(str, bound.values()))}." if bound else ""
        raise Refusal(Code.NOT_FOUND, f"{folder} is not bound to a team project.{others}")
    for project_id in projects:
        team_folders.unbind(project_id)
    show(Done(message=f"{folder} is no longer synced."), as_json)


def finish(reports: list[Report], as_json: bool) -> None:
    from scrubjay.client.sync.report import Reports

    show(Reports(results=reports), as_json)
    causes = [report.held for report in reports if report.held]
    causes += [f"Not everything in {each.project} was copied." for each in reports if each.failed]
    if causes:
        say("\n".join(causes), sys.stderr)
        raise typer.Exit(1)


def _sync_once(target: TeamFolder, confirm: Callable[[str], bool]) -> Report:
    with _running(target) as end_progress:

        def ask(reasons: str) -> bool:
            end_progress()
            return confirm(reasons)

        return target.sync(ask)


def _sync_among_others(target: TeamFolder, confirm: Callable[[str], bool]) -> Report:
    """One folder's refusal stops no other."""
    from scrubjay.api.health import Problem
    from scrubjay.client.sync.report import Report

    try:
        return _sync_once(target, confirm)
    except Refusal as refusal:
        failed = [Problem(file_path=".", reason=refusal.message)]
        return Report(project=target.project.name, folder=str(target.folder), failed=failed)


@contextmanager
def _running(target: TeamFolder) -> Iterator[Callable[[], None]]:
    """Shows progress until the block ends, or the function that it yields is called."""
    from scrubjay.cli.progress import progress_bars

    with ExitStack() as bars:
        target.progress = partial(bars.enter_context(progress_bars()), "Files")
        try:
            yield bars.close
        except Refusal as refusal:
            if refusal.code != Code.OUTCOME_UNKNOWN:
                raise
            cause = "The connection broke. Run the command again: it goes on where it stopped."
            raise Refusal(Code.OUTCOME_UNKNOWN, cause) from None


def _watch(find: Callable[[], list[TeamFolder]], confirm: Callable[[str], bool], as_json: bool) -> None:
    from scrubjay.client.sync.following import follow, outlasting

    # The worker's failures are printed below, with a server's words made safe for the terminal.
    logging.getLogger("scrubjay.client.sync.worker").disabled = True
    signal.signal(signal.SIGTERM, lambda *_: _stop(0))
    signal.signal(signal.SIGINT, lambda *_: _stop(130))
    warn = partial(say, stream=sys.stderr)
    with closing(follow(outlasting(find, warn), confirm, warn)) as reports:
        for report in reports:
            say(report.model_dump_json() if as_json else report.as_text())
            if report.held:
                warn(report.held)
    raise typer.Exit(1)


def _stop(status: int) -> None:
    """A batch that waits on a slow server is abandoned, which sync survives as it does a kill."""
    deadline = threading.Timer(_STOP_SECONDS, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    sys.exit(status)
