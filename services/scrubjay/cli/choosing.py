"""The project that a command takes as a whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import all_projects, call, or_default

if TYPE_CHECKING:
    from scrubjay.api.projects import Project


def one_project(name: str | None) -> Project:
    # An unset variable in a script must not mean the default project.
    found = list(all_projects(or_default(None) if name is None else name.strip()))
    if len(found) != 1:
        choices = ", ".join(each.name for each in found[:50]) or "there are none yet"
        raise Refusal(Code.INVALID_ARGUMENT, f"Say which project, with --project: {choices}.")
    return found[0]


def settle(project: Project) -> None:
    """Brings the project and its bound folder in step."""
    from scrubjay.api.accounts import WHOAMI
    from scrubjay.api.health import RESCAN

    if project.path and not call(WHOAMI).read_only:
        call(RESCAN, project=project.id)
