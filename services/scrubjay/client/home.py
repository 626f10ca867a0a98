"""Where one person's local state lives."""

from __future__ import annotations

import json
import os
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from scrubjay.api.errors import Code, Refusal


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
    def login_file(self) -> Path:
        return self.root / "login.json"

    @property
    def routes_file(self) -> Path:
        return self.root / "routes.json"

    @property
    def log_file(self) -> Path:
        return self.root / "server.log"

    @property
    def server_lock(self) -> Path:
        return self.root / "server.lock"

    @property
    def sync_state(self) -> Path:
        return self.root / "folders"

    @property
    def index(self) -> Path:
        return self.root / "index"

    def create(self) -> None:
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self.unusable(error) from None

    def unusable(self, error: OSError) -> Refusal:
        return Refusal(
            Code.UNAVAILABLE,
            f"The home {self.root} cannot be used ({error.strerror}). Set SCRUBJAY_HOME to another folder.",
        )

    def local_key(self) -> str:
        try:
            return self.key_file.read_text().strip()
        except OSError as error:
            server = self.last_server()
            remedy = f" End process {server.pid}, and the next server makes a new key." if server else ""
            raise Refusal(
                Code.UNAVAILABLE, f"{self.key_file} cannot be read ({error.strerror}).{remedy}"
            ) from None

    def ensure_local_key(self) -> str:
        """Only for the holder of the server lock."""
        if not (self.key_file.exists() and self.local_key()):
            replace_privately(self.key_file, secrets.token_urlsafe(32))
        self.key_file.chmod(0o600)
        return self.local_key()

    def last_server(self) -> ServerRecord | None:
        """The server that started here last. It may have stopped since."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record = json.loads((self.root / "server.json").read_text())
            # A copy of a home holds the original's record.
            if self.root.samefile(record.pop("home", self.root)):
                return ServerRecord(**record)
        return None

    def record_server(self, record: ServerRecord) -> None:
        replace_privately(self.root / "server.json", json.dumps(asdict(record) | {"home": str(self.root)}))


def replace_privately(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    draft.write_text(text + "\n", encoding="utf-8")
    draft.replace(path)
