"""The `schema` commands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.output import show

if TYPE_CHECKING:
    from scrubjay.api.note_schemas import SchemaReport

app = typer.Typer(help="Check notes against their schemas.", no_args_is_help=True)

Subject = Annotated[
    str | None, typer.Argument(metavar="[TYPE|PATH]", help="A note type, or a note's path or memory:// URL.")
]
NoteType = Annotated[str | None, typer.Option(help="A type, even if it looks like a path.")]
Note = Annotated[str | None, typer.Option(help="A note, by any of its names.")]
Threshold = Annotated[
    float | None, typer.Option(help="The least share of notes with a field. Default: 0.25.")
]


@app.command()
def validate(
    subject: Subject = None,
    note_type: NoteType = None,
    identifier: Note = None,
    page: int = 1,
    page_size: int = 100,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the notes that break their schema. Exits 1 if there are any."""
    report = _report("validate", subject, note_type, identifier, project, page=page, page_size=page_size)
    show(report, as_json)
    if not report.valid:
        raise typer.Exit(1)


@app.command()
def infer(
    subject: Subject = None,
    note_type: NoteType = None,
    identifier: Note = None,
    threshold: Threshold = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a schema note that fits the notes of a type."""
    show(_report("infer", subject, note_type, identifier, project, threshold=threshold), as_json)


@app.command()
def diff(
    subject: Subject = None,
    note_type: NoteType = None,
    identifier: Note = None,
    threshold: Threshold = None,
    page: int = 1,
    page_size: int = 100,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show where schemas and the notes under them have grown apart."""
    asked = {"threshold": threshold, "page": page, "page_size": page_size}
    show(_report("diff", subject, note_type, identifier, project, **asked), as_json)


def _report(
    command: str,
    subject: str | None,
    note_type: str | None,
    identifier: str | None,
    project: str | None,
    **others: object,
) -> SchemaReport:
    from scrubjay.api.note_schemas import SCHEMA
    from scrubjay.notes.paths import is_note

    if subject and (note_type or identifier):
        raise Refusal(Code.INVALID_ARGUMENT, "Give the type or the note once, with or without its flag.")
    if subject:
        note_type, identifier = (None, subject) if "/" in subject or is_note(subject) else (subject, None)
    project = or_default(project, identifier)
    return call(
        SCHEMA, command=command, note_type=note_type, identifier=identifier, project=project, **others
    )
