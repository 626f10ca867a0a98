"""import chatgpt, claude, memory-json and memos: the exports of other tools, as notes."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, absolute
from scrubjay.cli.choosing import one_project
from scrubjay.cli.output import say, show

app = typer.Typer()
claude = typer.Typer(help="Import Claude's conversations or projects.", no_args_is_help=True)
app.add_typer(claude, name="claude")

WaitOption = Annotated[bool, typer.Option(help="Return only when the notes are indexed and embedded.")]


def _command(kind: str, default_folder: str) -> Callable[..., None]:
    def command(
        export: Annotated[
            Path, typer.Argument(help="The zip as downloaded, its unpacked folder, or the JSON file.")
        ],
        folder: Annotated[str, typer.Option(help="Where in the project the notes go.")] = default_folder,
        project: ProjectOption = None,
        restore_deleted: Annotated[
            bool, typer.Option("--restore-deleted", help="Import again the notes that were deleted since.")
        ] = False,
        replace: Annotated[
            bool, typer.Option("--replace", help="With memory-json: update entities that lose facts by it.")
        ] = False,
        wait: WaitOption = True,
        as_json: JsonOption = False,
    ) -> None:
        from scrubjay.cli.progress import progress_bars, wait_for_indexing
        from scrubjay.client.connecting import connect
        from scrubjay.transfer.importers.importing import import_export
        from scrubjay.transfer.importers.ledger import AGENT

        target = one_project(project)
        with connect(agent=AGENT) as remote, progress_bars() as report:
            try:
                imported = import_export(
                    remote,
                    target,
                    kind,
                    absolute(export),
                    folder,
                    restore_deleted=restore_deleted,
                    replace=replace,
                    progress=partial(report, "Bytes read"),
                )
            except (Refusal, KeyboardInterrupt) as error:
                if not isinstance(error, Refusal) or error.code in (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN):
                    say("The import is incomplete. To go on, run the same command again.", sys.stderr)
                raise
        show(imported, as_json)
        if wait:
            with progress_bars() as report:
                wait_for_indexing(target.id, report)
        if any(each.is_failure for each in imported.skipped):
            raise typer.Exit(1)

    return command


app.command("chatgpt", help="Import ChatGPT's conversations.")(_command("chatgpt", "conversations/chatgpt"))
claude.command("conversations", help="Import Claude's conversations.")(
    _command("claude conversations", "conversations/claude")
)
claude.command("projects", help="Import the instructions and documents of Claude's projects.")(
    _command("claude projects", "projects")
)
app.command("memory-json", help="Import the graph of the MCP reference memory server.")(
    _command("memory-json", "memory")
)
app.command("memos", help="Import the textual memories of a MemOS dump.")(_command("memos", "memos"))
