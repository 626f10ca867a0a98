"""Which folder belongs to which project. Unlike the sync state, this must survive a power cut."""

from __future__ import annotations

import json
import logging
import os
from pathlib import Path
from typing import Literal
from urllib.parse import quote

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
