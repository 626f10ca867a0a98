"""The folder that an agent works in, and the project that its files name. Anyone may have written those."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.since import parse_since
from scrubjay.hosts.hooks.event import Harness

WORKSPACE_FILE = ".scrubjay.json"
PI_FILE = ".pi/basic-memory.json"

_KINDS = {"project": str, "server": str, "captureFolder": str, "recallTimeframe": str, "captureMinChars": int}
_ORIGIN = re.compile(r'^\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)', re.MULTILINE)
# The host and path of an address, without its scheme, credentials or port.
_REMOTE = re.compile(r"(?:\w+://)?(?:.*@)?([\w.-]{2,})(?::\d+/|:/?|/)([^?#]+?)(?:\.git)?/?")


@dataclass(frozen=True)
class Workspace:
    root: Path
    project: str
    # Only a check. Where a call goes, and with what key, is never the repository's to say.
    server: str = ""
    capture_folder: str = "checkpoints"
    timeframe: str = "7d"
    fewest_characters: int = 80

    @property
    def repository(self) -> str:
        """The same in every clone and worktree, when there is an origin."""
        with suppress(OSError, ValueError):
            git = repository_root(self.root) / ".git"
            if git.is_file():
                git = git.parent / git.read_text().removeprefix("gitdir:").strip()
            if (git / "commondir").is_file():
                git /= (git / "commondir").read_text().strip()
            origin = _ORIGIN.search((git / "config").read_text())
            if origin and (remote := _REMOTE.fullmatch(origin[1])):
                return f"{remote[1]}/{remote[2]}"
        return self.root.name


def repository_root(folder: Path) -> Path:
    """Outside a repository, the folder itself."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def find_root(folder: Path, harness: Harness | None) -> Path | None:
    """The search ends at a repository's root, so a clone inside a workspace is not taken for part of it."""
    for each in (folder, *folder.parents):
        if _files(each, harness):
            return each
        if (each / ".git").exists():
            break
    return None


def find_workspace(folder: Path, harness: Harness | None) -> Workspace | None:
    if (root := find_root(folder, harness)) is None:
        return None
    files = [read_settings(file) for file in _files(root, harness)]
    projects = {each["project"].strip() for each in files if each.get("project", "").strip()}
    if len(projects) > 1:
        message = f"{WORKSPACE_FILE} and {PI_FILE} in {root} name different projects. Make them agree."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    if not projects:
        return None
    settings = {key: value for each in files for key, value in each.items()}
    return Workspace(
        root,
        projects.pop(),
        settings.get("server", ""),
        settings.get("captureFolder", "").strip("/ ") or Workspace.capture_folder,
        settings.get("recallTimeframe") or Workspace.timeframe,
        settings.get("captureMinChars", Workspace.fewest_characters),
    )


def read_settings(file: Path) -> dict[str, Any]:
    try:
        settings = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"{file} cannot be read as JSON ({error}).") from None
    if not isinstance(settings, dict):
        raise Refusal(Code.INVALID_ARGUMENT, f'{file} must hold an object, such as {{"project": "team"}}.')
    settings = {key: value for key, value in settings.items() if value is not None}
    for key, kind in _KINDS.items():
        if key in settings and type(settings[key]) is not kind:
            expected = "text" if kind is str else "a whole number"
            raise Refusal(Code.INVALID_ARGUMENT, f"In {file}, {key} must be {expected}.")
    parse_since(settings.get("recallTimeframe"), datetime.now(UTC), f"In {file}, recallTimeframe")
    return settings


def _files(folder: Path, harness: Harness | None) -> list[Path]:
    names = [WORKSPACE_FILE, PI_FILE] if harness in ("pi", None) else [WORKSPACE_FILE]
    return [folder / name for name in names if (folder / name).is_file()]
