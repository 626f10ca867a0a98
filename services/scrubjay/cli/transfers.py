"""What the commands on team folders share: two options, a progress bar and the closing report."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import not_blank
from scrubjay.cli.output import say, show

if TYPE_CHECKING:
    from scrubjay.client.sync.report import Report
    from scrubjay.client.sync.team import TeamFolder

NameOption = Annotated[
    str | None, typer.Option("--project", "--name", "-p", callback=not_blank, help="A project's name.")
]
Folder = Annotated[Path | None, typer.Argument(help="With --project: the folder to bind it to from now on.")]


@contextmanager
def running(target: TeamFolder) -> Iterator[Callable[[], None]]:
    """Shows progress until the block ends, or the function that it yields is called."""
    from scrubjay.cli.progress import progress_bars

    with ExitStack() as bars:
        target.progress = partial(bars.enter_context(progress_bars()), "Files")
        try:
            yield bars.close
        except Refusal as refusal:
            if refusal.code != Code.OUTCOME_UNKNOWN:
                raise
            cause = "The connection broke. Run the command again: it goes on where it stopped."
            raise Refusal(Code.OUTCOME_UNKNOWN, cause) from None


def finish(reports: list[Report], as_json: bool) -> None:
    from scrubjay.client.sync.report import Reports

    show(Reports(results=reports), as_json)
    causes = [report.held for report in reports if report.held]
    causes += [f"Not everything in {each.project} was copied." for each in reports if each.failed]
    if causes:
        say("\n".join(causes), sys.stderr)
        raise typer.Exit(1)
