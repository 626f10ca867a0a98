"""`scrubjay skills`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from scrubjay import hosts
from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, absolute
from scrubjay.cli.confirming import DryRun, Yes, confirm
from scrubjay.cli.output import tell

app = typer.Typer(no_args_is_help=True, help="Teach an agent to take notes, resume, reflect and tidy.")

Host = Literal["claude-code", "codex", "pi"]
Scope = Literal["user", "project"]


def shipped() -> dict[str, Path]:
    files = Path(hosts.__file__).parent.glob("skills/*/SKILL.md")
    return {file.parent.name: file for file in sorted(files)}


@app.command("list")
def list_skills(as_json: JsonOption = False) -> None:
    """List the skills that come with Scrubjay."""
    import yaml

    skills = [
        {**next(yaml.safe_load_all(file.read_bytes())), "path": str(file)} for file in shipped().values()
    ]
    lines = [f"{skill['name']}: {skill['description']}" for skill in skills]
    tell("\n".join(lines), as_json, {"results": skills})


@app.command()
def install(
    host: Annotated[Host | None, typer.Argument(help="Whose skills folder to use.")] = None,
    scope: Annotated[Scope, typer.Option(help="For you, or for the current folder.")] = "user",
    to: Annotated[Path | None, typer.Option(help="The skills folder of any other host.")] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: JsonOption = False,
) -> None:
    """Copy the skills to where a host looks for them. Asks before it replaces one that differs."""
    from scrubjay.transfer.disk import using, written_aside

    folder = _folder(host, scope, to)
    copies = {_target(folder / name / "SKILL.md"): file.read_bytes() for name, file in shipped().items()}
    with using(folder):
        actions = {path: _action(path, content) for path, content in copies.items()}
    if not dry_run:
        if differing := [str(path) for path, action in actions.items() if action == "replace"]:
            confirm(f"These differ from this release's, and will be replaced: {', '.join(differing)}.", yes)
        for path in (path for path, action in actions.items() if action != "keep"):
            with using(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            with written_aside(path, overwrite=True, mode=0o666) as file:
                file.write(copies[path])
    results = [{"path": str(path), "action": action} for path, action in actions.items()]
    lines = [f"{'would ' * dry_run}{action}: {path}" for path, action in actions.items()]
    tell("\n".join(lines), as_json, {"results": results, "dry_run": dry_run})


def _folder(host: Host | None, scope: Scope, to: Path | None) -> Path:
    if (host is None) == (to is None):
        raise Refusal(Code.INVALID_ARGUMENT, "Give either a host (claude-code, codex or pi) or --to FOLDER.")
    if to:
        return absolute(to)
    if host == "claude-code" and scope == "user" and (chosen := os.environ.get("CLAUDE_CONFIG_DIR")):
        return absolute(Path(chosen, "skills"))
    root = Path.home() if scope == "user" else Path.cwd()
    return root / (".claude" if host == "claude-code" else ".agents") / "skills"


def _target(path: Path) -> Path:
    """A link from a dotfiles folder stays a link."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path  # noqa: PTH114 (never raises)


def _action(path: Path, content: bytes) -> Literal["add", "keep", "replace"]:
    if not path.exists():
        return "add"
    # Git may check a committed skill out with CRLF.
    return "keep" if path.read_bytes().splitlines() == content.splitlines() else "replace"
