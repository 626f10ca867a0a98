"""`scrubjay hook`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.cli.calling import JsonOption, absolute
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.hook_events import answer_host
from scrubjay.cli.output import show, tell

if TYPE_CHECKING:
    from scrubjay.hosts.hooks.event import Harness

app = typer.Typer(no_args_is_help=True, help="Brief an agent when it starts, and save where it left off.")


class Host(StrEnum):
    claude = "claude"
    codex = "codex"
    pi = "pi"

    @property
    def harness(self) -> Harness:
        return self.value


HostOption = Annotated[Host, typer.Option("--harness", help="The agent's host.")]
AnyHostOption = Annotated[Host | None, typer.Option("--harness", help="Only this host.")]
NamingOption = Annotated[
    str | None,
    typer.Option("--project", "-p", help="Name this project in .scrubjay.json, and trust the workspace."),
]
Folder = Annotated[Path, typer.Argument(help="A folder of the workspace.", file_okay=False)]


@app.command("session-start")
def session_start(host: HostOption = Host.claude) -> None:
    """For the host to run: print a briefing. Reads the host's JSON on stdin."""
    answer_host("session-start", ["--harness", host])


@app.command("pre-compact")
def pre_compact(host: HostOption = Host.claude) -> None:
    """For the host to run: save the conversation's checkpoint before compaction."""
    answer_host("pre-compact", ["--harness", host])


@app.command()
def stop(host: HostOption = Host.claude) -> None:
    """For the host to run: bring the checkpoint up to date after a turn."""
    answer_host("stop", ["--harness", host])


@app.command()
def install(
    host: HostOption = Host.claude,
    project: NamingOption = None,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Add the hooks to your settings for a host. They act only in workspaces that you trust."""
    from scrubjay.hosts.hooks import setup

    _report(setup.install(host.harness, Path.cwd(), project, dry_run), as_json)


@app.command()
def remove(host: HostOption = Host.claude, as_json: JsonOption = False) -> None:
    """Take the hooks out of a host's settings. Notes and trust stay."""
    from scrubjay.hosts.hooks import setup

    _report(setup.remove(host.harness), as_json)


@app.command()
def trust(
    folder: Folder = Path(),
    project: NamingOption = None,
    host: AnyHostOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let hooks act in this workspace, on the project that it names."""
    from scrubjay.hosts.hooks import setup

    _report(setup.trust_folder(absolute(folder).resolve(), host.harness if host else None, project), as_json)


@app.command()
def untrust(folder: Folder = Path(), as_json: JsonOption = False) -> None:
    """Stop hooks from acting in this workspace."""
    from scrubjay.hosts.hooks import setup

    _report(setup.untrust_folder(absolute(folder).resolve()), as_json)


@app.command()
def status(folder: Folder = Path(), host: AnyHostOption = None, as_json: JsonOption = False) -> None:
    """Say whether hooks are on, off or blocked in this workspace, and why."""
    from scrubjay.hosts.hooks.status import HookStatuses, status_of

    results = [status_of(each.harness, absolute(folder).resolve()) for each in ([host] if host else Host)]
    show(results[0] if host else HookStatuses(results=results), as_json)


def _report(lines: list[str], as_json: bool) -> None:
    tell("\n".join(lines), as_json)
