"""Waits for indexing, with a progress bar on a terminal."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import STATUS, StatusReply
from scrubjay.cli.calling import call

# Without a timeout, how long to wait while nothing moves: with a known cause, and with none.
_OUTAGE_SECONDS = 5
_STALL_SECONDS = 300

Report = Callable[[str, int, int], None]


@contextmanager
def progress_bars() -> Iterator[Report]:
    """Yields `report(label, done, total)`."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=Console(stderr=True)) as bars:

        def report(label: str, done: int, total: int) -> None:
            if label not in tasks:
                tasks[label] = bars.add_task(label)
            bars.update(tasks[label], completed=done, total=total or None)

        yield report


def wait_for_indexing(project: str | None, report: Report, timeout: float | None = None) -> StatusReply:
    """Returns the status once nothing is left to do or, with no timeout, once an outage holds up the rest."""
    started = moved = time.monotonic()
    last: object = None
    while True:
        status = call(STATUS, project=project, brief=True)
        waiting = _waiting(status, report)
        if not waiting:
            return call(STATUS, project=project)
        if waiting != last:
            last, moved = waiting, time.monotonic()
        still = time.monotonic() - moved
        if timeout is None and status.unavailable and still > _OUTAGE_SECONDS:
            # The cause is out of sight for the moment that a stage spends trying again.
            return call(STATUS, project=project).model_copy(update={"unavailable": status.unavailable})
        if still > _STALL_SECONDS if timeout is None else time.monotonic() - started > timeout:
            raise Refusal(
                Code.UNAVAILABLE, f"Indexing has not finished. It goes on in the server.\n{status.as_text()}"
            )
        time.sleep(min(0.25, 0.01 + (time.monotonic() - started) / 50))


def _waiting(status: StatusReply, report: Report) -> dict[str, int]:
    waiting = sum((Counter(project.pending) for project in status.projects), Counter[str]())
    folders = [project.folder for project in status.projects if project.folder and not project.folder.held]
    unsent = sum(folder.files_to_send for folder in folders)
    total = unsent + sum(project.files for project in status.projects)
    unparsed = unsent + waiting["parse"] + waiting["extract"]
    report("Searchable by keyword", max(0, total - unparsed - waiting["lexical"]), total)
    report("Searchable by meaning", max(0, total - unparsed - waiting["embed"] - waiting["vectors"]), total)
    return waiting + Counter(folders=unsent + sum(folder.syncing for folder in folders))
