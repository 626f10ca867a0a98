"""Finds or makes the binding between a folder and a project on a team server."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import absolute, all_projects, client, visible
from scrubjay.cli.output import say
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.projects import Project
    from scrubjay.client.sync.bindings import Bindings
    from scrubjay.client.sync.team import TeamFolder


def team_bindings() -> Bindings:
    from scrubjay.client.sync.bindings import Bindings

    return Bindings(Home.from_environment().sync_state, "team")


def real(folder: Path) -> Path:
    return Path(os.path.realpath(absolute(folder)))


def team_folder(project: Project, folder: Path) -> TeamFolder:
    from scrubjay.client.sync.team import TeamFolder

    def waiting() -> None:
        say(f"Waiting for another sync of {folder}.", sys.stderr)

    return TeamFolder(client(), project, folder, Home.from_environment(), waiting=waiting)


def require_free(folder: Path, but_for: str | None = None) -> Path:
    """A binding of this very folder gives way if the server has no such project."""
    from scrubjay.client.sync.bindings import require_unbound

    folder, bindings = real(folder), team_bindings()
    for project_id, bound in bindings.all().items():
        if bound == folder and project_id != but_for and not visible(project_id):
            unbind(project_id)
            say(
                f"{folder} was bound to a project that this server does not show, and is no more.", sys.stderr
            )
    require_unbound(Home.from_environment(), folder, but_for)
    return folder


def unbind(project_id: str) -> None:
    from scrubjay.client.sync.locks import only_sync

    with only_sync(team_bindings().state_file(project_id), lambda: None):
        team_bindings().drop(project_id)


def binding(project: Project, folder: Path, create: bool = False) -> TeamFolder:
    """The folder is bound when it is first opened."""
    folder = require_free(folder, project.id)
    if create:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"{folder} cannot be made a folder ({error.strerror}). Give another."
            raise Refusal(Code.INVALID_ARGUMENT, cause) from None
    elif not folder.is_dir():
        raise Refusal(Code.NOT_FOUND, f"{folder} is not a folder. Check the path.")
    if (former := team_bindings().all().get(project.id, folder)) != folder:
        say(f"{project.name} now syncs with {folder}, in place of {former}.", sys.stderr)
    return team_folder(project, folder)


def chosen(name: str | None, folder: Path | None) -> list[TeamFolder]:
    """The named project's folder; else the given or the current one; else all. It changes nothing."""
    bound = team_bindings().all()
    if name is not None:
        project = next(all_projects(name))
        if place := real(folder) if folder else bound.get(project.id):
            return [team_folder(project, place)]
        raise _unbound(f"{project.name} has no folder on this computer.", project.name)
    here = real(folder or Path())
    around = {project_id: place for project_id, place in bound.items() if here.is_relative_to(place)}
    if folder and not around:
        raise _unbound(f"{here} is not bound to a team project.", "NAME")
    targets = []
    for project_id, place in (around or bound).items():
        if found := visible(project_id):
            targets.append(team_folder(found, place))
        else:
            advice = f"To forget it: scrubjay cloud unbind {shlex.quote(str(place))}"
            say(f"{place} is bound to a project that this server does not show. {advice}", sys.stderr)
    if not targets:
        raise _unbound("No folder is bound to a project on this server.", "NAME")
    return targets


def only(targets: list[TeamFolder]) -> TeamFolder:
    if len(targets) > 1:
        names = ", ".join(target.project.name for target in targets)
        raise Refusal(Code.AMBIGUOUS, f"Several projects have a folder: {names}. Choose one with --project.")
    return targets[0]


def _unbound(cause: str, name: str) -> Refusal:
    return Refusal(
        Code.NOT_FOUND,
        f"{cause} To bind one, run `scrubjay cloud sync --project {shlex.quote(name)} FOLDER`.",
    )
