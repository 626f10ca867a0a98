"""cat, head and tail."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.output import note, say, show
from scrubjay.cli.paging import PlainOption, Results

if TYPE_CHECKING:
    from scrubjay.api.reading import Note

app = typer.Typer()

NoteArgument = Annotated[str, typer.Argument(help="A path, title, permalink or memory:// URL.")]
CountOption = Annotated[int, typer.Option("--lines", "-n", min=1, max=10**9, help="How many lines.")]
FrontmatterOption = Annotated[bool, typer.Option(help="Print the frontmatter too.")]


@app.command()
def cat(
    identifier: NoteArgument,
    lines: Annotated[str | None, typer.Option(metavar="RANGE", help="20-40, 20- or 20, from 1.")] = None,
    section: Annotated[str | None, typer.Option(help="Only the text under this heading.")] = None,
    max_tokens: Annotated[int | None, typer.Option(help="Stop at about this many tokens.")] = None,
    frontmatter: FrontmatterOption = True,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """Print a note, a section or some lines."""
    part = {"section": section, "max_tokens": max_tokens, **({} if lines is None else line_range(lines))}
    _print(_read(project, identifier, include_frontmatter=frontmatter, **part), as_json)


@app.command()
def head(
    identifier: NoteArgument,
    count: CountOption = 10,
    frontmatter: FrontmatterOption = True,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """Print a note's first lines."""
    first = 1
    if not frontmatter:
        first = _read(project, identifier, include_frontmatter=False, include_content=False).start_line
    _print(_read(project, identifier, include_frontmatter=frontmatter, end_line=first + count - 1), as_json)


@app.command()
def tail(
    identifier: Annotated[str | None, typer.Argument(help="A note whose last lines to print.")] = None,
    count: CountOption = 10,
    since: Annotated[
        str, typer.Option("--since", "--timeframe", help="How far back: 7d, 2 weeks, yesterday or a date.")
    ] = "7d",
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """List the files that changed last, newest first. Given a note, print its last lines."""
    from scrubjay.api.projects import PROJECT, ProjectResults

    if identifier is not None:
        total = _read(project, identifier, include_content=False).total_lines
        _print(_read(project, identifier, start_line=max(1, total - count + 1)), as_json)
        return
    recent = list(
        islice(Results(PROJECT, command="recent", project=or_default(project), since=since), count + 1)
    )
    if recent or as_json:
        show(ProjectResults(results=recent[:count], has_more=as_json and len(recent) > count), as_json)
    else:
        note(f"Nothing has changed since {since}. Look further back with --since.")


def line_range(text: str) -> dict[str, str | None]:
    if not (found := re.fullmatch(r"(\d+)([-:](\d*))?", text.strip(), re.ASCII)):
        raise Refusal(Code.INVALID_ARGUMENT, f"--lines is {text!r}. Give a range as 20-40, 20- or 20.")
    return {"start_line": found[1], "end_line": found[3] or None if found[2] else found[1]}


def _read(project: str | None, identifier: str, **part: object) -> Note:
    from scrubjay.api.reading import READ

    return call(READ, project=or_default(project, identifier), identifier=identifier, **part)


def _print(read: Note, as_json: bool) -> None:
    from scrubjay.notes.lines import BOM, with_newline

    if as_json:
        show(read, as_json)
        return
    if read.is_binary:
        raise Refusal(Code.INVALID_ARGUMENT, f"{read.warnings[0]} `scrubjay export` writes its bytes.")
    if text := with_newline(read.content.removeprefix(BOM), "\n"):
        say(text.removesuffix("\n"))
    for warning in read.warnings:
        note(warning)
    if read.truncated:
        note(f"Cut short by --max-tokens, at line {read.end_line} of {read.total_lines}.")
