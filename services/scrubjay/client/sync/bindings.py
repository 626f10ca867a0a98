"""Which folder belongs to which project. Unlike the sync state, this must survive a power cut."""

from __future__ import annotations

import json
import logging
import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home
from scrubjay.client.sync.names import printable
from scrubjay.client.sync.store import discard
from scrubjay.client.sync.writer import flush_folder

log = logging.getLogger(__name__)


class Bindings:
    """One small file for each project, so that two processes never rewrite the same one."""

    def __init__(self, state_dir: Path, server: Literal["embedded", "team", "mirror"]) -> None:
        self._state_dir = state_dir
        self._server = server

    def all(self) -> dict[str, Path]:
        folders = {}
        for file in sorted(self._state_dir.glob(f"*.{self._server}.json")):
            try:
                binding = json.loads(file.read_bytes())
                folders[binding["project_id"]] = Path(binding["folder"])
            except (OSError, ValueError, KeyError, TypeError) as error:
                log.error("Skipping the damaged folder binding %s: %r", file, error)
        return folders

    def state_file(self, project_id: str) -> Path:
        return self._file(project_id, "sqlite")

    def record(self, project_id: str, folder: Path) -> None:
        self._state_dir.mkdir(parents=True, exist_ok=True)
        temporary = self._file(project_id, "tmp")
        with temporary.open("w", encoding="utf-8") as opened:
            json.dump({"project_id": project_id, "folder": str(folder)}, opened)
            opened.flush()
            os.fsync(opened.fileno())
        temporary.replace(self._file(project_id, "json"))
        flush_folder(self._state_dir)

    def drop(self, project_id: str) -> None:
        self._file(project_id, "json").unlink(missing_ok=True)
        flush_folder(self._state_dir)
        discard(self.state_file(project_id))

    def _file(self, project_id: str, extension: str) -> Path:
        return self._state_dir / f"{quote(project_id, safe='')}.{self._server}.{extension}"


def require_unbound(home: Home, folder: Path, but_for: str | None = None) -> None:
    """Refuses a folder for a team project if another sync of this home reaches any of its files."""
    if is_inside(folder, home.root) and not is_inside(folder, home.root / "notes"):
        raise _taken(f"{folder} holds Scrubjay's own data. Keep notes outside it.")
    for other in Bindings(home.sync_state, "embedded").all().values():
        if overlap(folder, other, home.root):
            cause = f"{folder} overlaps {other}, which a project of the embedded server is bound to."
            raise _taken(f"{cause} Remove that project first; its files stay.")
    followed = Bindings(home.sync_state, "mirror").all().get(but_for or "")
    if followed and overlap(folder, followed, home.root):
        raise _taken(f"The project only follows {followed}. Use `scrubjay project index` there.")
    require_no_team_folder(home.sync_state, home.root, folder, but_for)


def require_no_team_folder(state_dir: Path, home: Path, folder: Path, but_for: str | None = None) -> None:
    for project_id, other in Bindings(state_dir, "team").all().items():
        if project_id != but_for and overlap(folder, other, home):
            cause = f"{folder} overlaps {other}, which is synced with another project on a team server."
            raise _taken(f"{cause} `scrubjay cloud unbind {shlex.quote(str(other))}` ends that.")


def overlap(first: Path, second: Path, home: Path) -> bool:
    """A folder that holds the home skips it, and so does not reach a folder in there."""
    return any(
        is_inside(inner, outer) and (is_inside(outer, home) or not is_inside(inner, home))
        for inner, outer in ((first, second), (second, first))
    )


def is_inside(inner: Path, outer: Path) -> bool:
    inner = inner.resolve()
    for place in (inner, *inner.parents):
        # Comparing files as well as names covers disks that ignore case.
        with suppress(OSError):
            if place == outer.resolve() or place.samefile(outer):
                return True
    return False


def _taken(cause: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, printable(f"{cause} Or give a separate folder."))
