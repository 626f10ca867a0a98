"""import basic-memory: every project of that tool, under its old name and in its old folder."""

from __future__ import annotations

import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, absolute, all_projects, call, visible
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.import_exports import WaitOption
from scrubjay.cli.output import one_line, tell

if TYPE_CHECKING:
    from scrubjay.api.projects import Project
    from scrubjay.cli.progress import Report
    from scrubjay.transfer.importers.basic_memory import Listed

app = typer.Typer()


@app.command("basic-memory")
def basic_memory(
    config: Annotated[
        Path | None, typer.Argument(help="Its config.json, if that is not in ~/.basic-memory.")
    ] = None,
    bmignore: Annotated[bool, typer.Option(help="Exclude what the .bmignore beside it lists.")] = True,
    dry_run: DryRun = False,
    wait: WaitOption = True,
    as_json: JsonOption = False,
) -> None:
    """Add every project in Basic Memory's config.json, bound to the folder that it has."""
    from scrubjay.cli.progress import progress_bars, wait_for_indexing
    from scrubjay.transfer.importers.basic_memory import config_file, ignored, listed_projects

    file = config_file(absolute(config) if config else None)
    projects, exclude = listed_projects(file), ignored(file) if bmignore else []
    may_set_default = not any(all_projects())
    rows = []
    with progress_bars() as report:
        for each in projects:
            reason = ""
            try:
                action = _add(each, exclude, may_set_default, dry_run, report)
            except Refusal as refusal:
                if refusal.code in (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN):
                    raise
                action, reason = "skipped", refusal.message
            rows.append(
                {"name": each.name, "path": str(each.folder or ""), "action": action, "reason": reason}
            )
        for row in rows if wait and not dry_run else ():
            if row["action"] != "skipped":
                wait_for_indexing(row["name"], report)
    lines = (f"{row['action'].capitalize()} {row['name']}: {row['reason'] or row['path']}" for row in rows)
    tell("\n".join(map(one_line, lines)), as_json, {"results": rows})
    if all(row["action"] == "skipped" for row in rows):
        raise typer.Exit(1)


def _add(listed: Listed, exclude: list[str], may_set_default: bool, dry_run: bool, report: Report) -> str:
    from scrubjay.api.projects import PROJECT
    from scrubjay.cli import indexing
    from scrubjay.cli.team_folders import require_free
    from scrubjay.client.connection import team_server

    if not listed.folder:
        raise Refusal(Code.NOT_FOUND, "It has no folder on this machine. Fetch it with `bm cloud pull`.")
    if not listed.folder.is_dir():
        raise Refusal(Code.NOT_FOUND, f"{listed.folder} is not a folder.")
    folder, is_uploaded = listed.folder.resolve(), team_server() is not None
    if project := visible(listed.name):
        bound = indexing.bindings_for(project).all().get(project.id) if is_uploaded else project.path
        if not bound or Path(bound) != folder:
            command = shlex.join(["scrubjay", "project", "add", "NAME", str(folder)])
            raise Refusal(Code.ALREADY_EXISTS, f"Another project has its name. To pick a new one: {command}")
    action = "unchanged" if project else "would add" if dry_run else "added"
    if dry_run:
        return action
    if not project:
        if is_uploaded:
            require_free(folder)
        [created] = call(
            PROJECT,
            command="create",
            name=listed.name,
            path=None if is_uploaded else str(folder),
            exclude=exclude or None,
            set_default=listed.is_default and may_set_default,
        ).results
        project = cast("Project", created)
    if is_uploaded:
        # On a repeat, this finishes an upload that was interrupted.
        indexing.upload(project, folder, partial(report, "Uploaded"), False)
    return action
