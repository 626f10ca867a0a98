"""ls, find and tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, or_default
from scrubjay.cli.output import can_draw, one_line
from scrubjay.cli.paging import PageOption, PageSizeOption, PlainOption, Results
from scrubjay.cli.predicates import filters_of

if TYPE_CHECKING:
    from scrubjay.api.reading import Entry

app = typer.Typer()

FolderArgument = Annotated[str, typer.Argument(help="A folder of the project.")]
DepthOption = Annotated[int | None, typer.Option("--depth", "-L", min=1, help="1 is the folder itself.")]

# A folder's name ends in a slash, and a file holds nothing.
_Tree = dict[str, "_Tree"]


@app.command()
def ls(
    path: FolderArgument = "/",
    long: Annotated[bool, typer.Option("--long", "-l", help="With time of change and title.")] = False,
    by_time: Annotated[bool, typer.Option("--time", "-t", help="Newest first.")] = False,
    page: PageOption = None,
    page_size: PageSizeOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """List a folder's subfolders and files, one path on a line."""
    from scrubjay.api.reading import LIST

    sort = "updated_desc" if by_time else "title_asc"
    listed = Results(LIST, page, page_size, project=or_default(project), path=path, sort=sort)
    listed.print(lambda entries: (_row(entry, long) for entry in entries), as_json)


@app.command()
def find(
    path: FolderArgument = "/",
    name: Annotated[str | None, typer.Option(help="A glob on the file name or title, as in '*.md'.")] = None,
    meta: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION",
            help="On frontmatter: status=open, 'rows>3', 'priority in high,low', 'tags has db', "
            "'score between 1,5' or owner=null. Repeat it to require several.",
        ),
    ] = None,
    fields: Annotated[list[str] | None, typer.Option(help="Properties to print, with commas.")] = None,
    depth: DepthOption = None,
    page: PageOption = None,
    page_size: PageSizeOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """List the files beneath a folder, by name or frontmatter."""
    from scrubjay.api.finding import FIND

    wanted = {"name": name, "filters": filters_of(meta or []), "fields": ",".join(fields or [])}
    found = Results(FIND, page, page_size, project=or_default(project), path=path, depth=depth, **wanted)
    found.print(lambda files: (file.as_text() for file in files), as_json)


@app.command()
def tree(
    path: FolderArgument = "/",
    name: Annotated[str | None, typer.Option(help="A glob on the file name, as in '*.md'.")] = None,
    depth: DepthOption = None,
    page: PageOption = None,
    page_size: PageSizeOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """Draw the files beneath a folder."""
    from scrubjay.api.reading import LIST

    root = [part for part in path.split("/") if part not in ("", ".")]

    def drawn(entries: Iterable[Entry]) -> Iterator[str]:
        top: _Tree = {}
        for entry in entries:
            *folders, file = entry.file_path.split("/")[len(root) :]
            level = top
            for part in [*(f"{folder}/" for folder in folders), file][:depth]:
                level = level.setdefault(part, {})
        yield "/".join(root) + "/"
        yield from _branches(top)

    listed = Results(LIST, page, page_size, project=or_default(project), path=path, glob=f"**/{name or '*'}")
    if as_json:
        listed.print_json(lambda entry: not depth or entry.file_path.count("/") < len(root) + depth)
    else:
        listed.print(drawn)


def _row(entry: Entry, long: bool) -> str:
    path = f"{entry.file_path}/" if entry.kind == "folder" else entry.file_path
    if not long:
        return path
    return f"{(entry.updated_at or '')[:16]:<16}  {path}  {one_line(entry.title or '')}".rstrip()


def _branches(level: _Tree, indent: str = "") -> Iterator[str]:
    fork, end, stem = ("├── ", "└── ", "│   ") if can_draw("├└│─") else ("|-- ", "`-- ", "|   ")
    names = sorted(level, key=lambda name: (not name.endswith("/"), name.casefold()))
    for name in names:
        is_last = name == names[-1]
        yield f"{indent}{end if is_last else fork}{name}"
        yield from _branches(level[name], indent + ("    " if is_last else stem))
