"""The ports and secrets of a group of servers, kept in a file so that they outlast a restart."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable
from pathlib import Path

from devtools.processes import free_ports, is_free, write_private


class State:
    def __init__(self, path: Path, ports: Iterable[str], secret_names: Iterable[str]) -> None:
        self._path = path
        saved = json.loads(path.read_text()) if path.exists() else {"ports": {}, "secrets": {}}
        self.ports: dict[str, int] = free_ports(ports) | saved["ports"]
        self.secrets: dict[str, str] = {name: secrets.token_hex(24) for name in secret_names} | saved[
            "secrets"
        ]
        self._save()

    def give_up_taken_ports(self) -> None:
        """Call only while every server is stopped: whatever holds one of the ports is then a stranger."""
        self.ports |= free_ports(name for name, port in self.ports.items() if not is_free(port))
        self._save()

    def _save(self) -> None:
        write_private(self._path, json.dumps({"ports": self.ports, "secrets": self.secrets}))
