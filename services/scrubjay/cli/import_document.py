"""import document: a document's text as a note beside it."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, absolute, all_projects, client
from scrubjay.cli.choosing import one_project
from scrubjay.cli.output import show
from scrubjay.cli.team_folders import real, team_bindings

if TYPE_CHECKING:
    from scrubjay.api.projects import Project


app = typer.Typer()


@app.command()
def document(
    path: Annotated[Path, typer.Argument(help="A file on this machine, or else a path in the project.")],
    project: ProjectOption = None,
    folder: Annotated[str, typer.Option(help="Where in the project to store a file from outside it.")] = "",
    timeout: Annotated[float, typer.Option(min=0, help="How many seconds to wait for its text.")] = 300,
    as_json: JsonOption = False,
) -> None:
    """Store a document, and write its text as a note beside it. An edited note is never overwritten."""
    from scrubjay.transfer.documents import DocumentImport

    file = absolute(path)
    if file.is_dir():
        raise Refusal(Code.INVALID_ARGUMENT, f"{path} is a folder. Name one file.")
    holders = [(each, inner) for each in all_projects(project) if (inner := _path_in(each, file))]
    # A bound folder may hold the home, and so another bound folder. The inner one has the file.
    chosen, inside = min(holders, key=lambda each: len(each[1])) if holders else (one_project(project), None)
    if file.is_file():
        target = inside or posixpath.normpath(posixpath.join(folder.strip("/"), file.name))
    else:
        target = inside or path.as_posix()
    local = file if file.is_file() else None
    is_synced = bool(inside) and not chosen.path
    show(DocumentImport(client(), chosen, target, local, timeout, is_synced).run(), as_json)


def _path_in(project: Project, file: Path) -> str | None:
    """Where it lies in a folder that is bound to the project, or synced with it."""
    folder = project.path or team_bindings().all().get(project.id)
    if not (folder and file.is_file()):
        return None
    root, found = real(Path(folder)), real(file.parent) / file.name
    return found.relative_to(root).as_posix() if found.is_relative_to(root) else None
