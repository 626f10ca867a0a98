"""wiki status, validate and rebuild."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, all_projects, client
from scrubjay.cli.choosing import one_project, settle
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.output import show

app = typer.Typer(help="Keep an index.md and a log.md in each folder.", no_args_is_help=True)

Every = Annotated[bool, typer.Option("--all", help="Every project that is not read-only.")]


@app.command()
def status(project: ProjectOption = None, every: Every = False, as_json: JsonOption = False) -> None:
    """List the pages that a rebuild would write or remove, and those that it would keep."""
    _run(project, every, as_json, write=False)


@app.command()
def validate(project: ProjectOption = None, every: Every = False, as_json: JsonOption = False) -> None:
    """As `status`, but exit 1 if a rebuild would change anything."""
    if not _run(project, every, as_json, write=False):
        raise typer.Exit(1)


@app.command("init", hidden=True)
@app.command("update", hidden=True)
@app.command()
def rebuild(
    project: ProjectOption = None, every: Every = False, dry_run: DryRun = False, as_json: JsonOption = False
) -> None:
    """Bring the pages up to date. One that a person wrote or edited is reported, and never changed."""
    if not _run(project, every, as_json, write=not dry_run) and not dry_run:
        raise typer.Exit(1)


def _run(name: str | None, every: bool, as_json: bool, write: bool) -> bool:
    """Whether all the pages are up to date afterwards."""
    from scrubjay.cli.progress import progress_bars
    from scrubjay.cli.team_folders import team_bindings
    from scrubjay.transfer import wiki
    from scrubjay.transfer.page_places import obstacle_in

    if every and name is not None:
        raise Refusal(Code.INVALID_ARGUMENT, "Give --project or --all, not both.")
    results = []
    with progress_bars() as report:
        for project in (
            [each for each in all_projects() if not each.read_only] if every else [one_project(name)]
        ):
            settle(project)
            obstacle = obstacle_in(project, team_bindings().all().get(project.id))
            surveyed = wiki.survey(client(), project.id, project.name, report, obstacle)
            results.append(wiki.rebuild(client(), surveyed) if write else surveyed.wiki)
    show(wiki.Wikis(results=results), as_json)
    return all(each.is_current for each in results)
