"""Where one person's local state lives."""

from __future__ import annotations

import json
import os
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class ServerRecord:
    """What the embedded server leaves in its home, for clients to find it by."""

    url: str
    port: int
    pid: int
    instance: str


@dataclass(frozen=True)
class Home:
    root: Path
    # The folder of the project that the first agent gets.
    first_folder: Path

    @classmethod
    def from_environment(cls) -> Home:
        if chosen := os.environ.get("SCRUBJAY_HOME"):
            root = Path(chosen).expanduser().resolve()
            return cls(root, root / "notes")
        from platformdirs import user_data_path

        return cls(user_data_path("scrubjay", appauthor=False), Path.home() / "scrubjay")

    @property
    def config_file(self) -> Path:
        return self.root / "config.toml"

    @property
    def key_file(self) -> Path:
        return self.root / "local.key"

    @property
    def log_file(self) -> Path:
        return self.root / "server.log"

    @property
    def server_lock(self) -> Path:
        return self.root / "server.lock"

    @property
    def sync_state(self) -> Path:
        return self.root / "folders"

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def local_key(self) -> str:
        return self.key_file.read_text().strip()

    def ensure_local_key(self) -> str:
        """Only for the holder of the server lock."""
        if not (self.key_file.exists() and self.local_key()):
            _replace(self.key_file, secrets.token_urlsafe(32))
        return self.local_key()

    def last_server(self) -> ServerRecord | None:
        """The server that started here last. It may have stopped since."""
        try:
            return ServerRecord(**json.loads((self.root / "server.json").read_text()))
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None

    def record_server(self, record: ServerRecord) -> None:
        _replace(self.root / "server.json", json.dumps(asdict(record)))


def _replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    draft.write_text(text + "\n")
    draft.replace(path)
