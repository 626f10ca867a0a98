"""grep: search, printed a line at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, or_default
from scrubjay.cli.output import note
from scrubjay.cli.paging import PageOption, PageSizeOption, PlainOption, Results

if TYPE_CHECKING:
    from scrubjay.api.search import Hit

app = typer.Typer()

_MOST_MATCHES = 100


@app.command()
def grep(
    pattern: Annotated[str, typer.Argument(help='Words, a "phrase" or a prefix*. No regular expression.')],
    path: Annotated[str | None, typer.Argument(help="The same as --path.")] = None,
    context: Annotated[
        int,
        typer.Option("--context", "--context-lines", "-C", min=0, max=50, help="Lines around each match."),
    ] = 0,
    semantic: Annotated[
        bool, typer.Option("--semantic", "-s", help="Print the ten passages that are closest in meaning.")
    ] = False,
    path_flag: Annotated[
        str | None, typer.Option("--path", help="Only this folder, or this .md file.")
    ] = None,
    max_matches: Annotated[
        int, typer.Option("--max-matches", "-m", min=1, max=_MOST_MATCHES, help="The most for each note.")
    ] = _MOST_MATCHES,
    page: PageOption = None,
    page_size: PageSizeOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
    # Typed from habit. Each asks for what this does anyway.
    _habits: Annotated[int, typer.Option("-i", "-n", "-r", "-H", count=True, hidden=True)] = 0,
) -> None:
    """Print the lines that hold every word, as path:line:text. The best note comes first."""
    from scrubjay.api.search import SEARCH
    from scrubjay.notes.paths import is_note

    if not pattern.strip():
        raise Refusal(Code.INVALID_ARGUMENT, "The pattern is empty. Give some words, or use `scrubjay find`.")
    if path and path_flag:
        raise Refusal(Code.INVALID_ARGUMENT, "Give the path once, with or without --path.")
    path = path or path_flag
    identifier, folder = (path, None) if path and is_note(path) else (None, path)
    project = or_default(project, identifier)
    search = partial(Results, SEARCH, project=project, query=pattern, path=folder, identifier=identifier)
    if semantic:
        found = search(page or 1, page_size, mode="semantic", items="passages", lines=context or None)
        found.print(partial(_lines, matches=None, separated=True), as_json)
        return
    # `strict` wants every word in one passage, which these two operators do not.
    strict = not {"AND", "OR"} & set(pattern.split())
    search = partial(search, mode="text", strict=strict, max_matches=max_matches)
    matches = None
    if context and not as_json:
        # A hit does not say which of its lines match.
        matches = {(hit.id, number) for hit in search(lines=0) for number, _ in _numbered(hit)}
    search(page, page_size, lines=context).print(
        partial(_lines, matches=matches, separated=bool(context)), as_json
    )


def _lines(hits: Iterable[Hit], matches: Container[tuple[str, int]] | None, separated: bool) -> Iterator[str]:
    counts = Counter[str]()
    for index, hit in enumerate(hits):
        if index and separated:
            yield "--"
        for number, line in _numbered(hit):
            is_match = matches is None or (hit.id, number) in matches
            counts[hit.file_path] += is_match
            yield (":" if is_match else "-").join([hit.file_path, str(number), line])
    if not counts:
        note("Nothing matches.")
    for path in (path for path, count in counts.items() if count == _MOST_MATCHES):
        note(f"{path} may have more than these {_MOST_MATCHES} matches. See `scrubjay cat`.")


def _numbered(hit: Hit) -> Iterable[tuple[int, str]]:
    return enumerate(hit.text.split("\n"), hit.start_line)
