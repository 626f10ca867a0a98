"""okf export and okf check."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, absolute, client
from scrubjay.cli.choosing import one_project, settle
from scrubjay.cli.output import show

app = typer.Typer(help="Export and check Open Knowledge Format 0.2 bundles.", no_args_is_help=True)


@app.command()
def export(
    destination: Annotated[Path, typer.Argument(help="A new or empty folder, or an earlier export.")],
    project: ProjectOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", "--overwrite", help="Delete whatever else the folder holds.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a project as a bundle, with standard links, and index and log pages."""
    import os

    from scrubjay.cli.progress import progress_bars
    from scrubjay.client.home import Home
    from scrubjay.transfer.okf.destination import require_safe
    from scrubjay.transfer.okf.exporting import export_bundle

    chosen, folder = one_project(project), Path(os.path.realpath(absolute(destination)))
    require_safe(folder, Home.from_environment())
    settle(chosen)
    name = chosen.name.removeprefix(f"{chosen.workspace}/")
    with progress_bars() as report:
        bundle = export_bundle(client(), chosen.id, name, folder, replace, report)
    show(bundle, as_json)
    if bundle.left_out:
        raise typer.Exit(1)


@app.command()
def check(
    folder: Annotated[Path, typer.Argument(help="A bundle, from any producer.")], as_json: JsonOption = False
) -> None:
    """List what breaks the format, by file and line, and exit 1 if anything does. It needs no server."""
    from scrubjay.transfer.okf.checking import check_bundle

    checked = check_bundle(absolute(folder))
    show(checked, as_json)
    if not checked.conformant:
        raise typer.Exit(1)
