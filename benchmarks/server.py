"""The server under test: the one that SCRUBJAY_URL names, or else an embedded one on a scratch home."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrubjay.api.recall import RECALL, Recalled
from scrubjay.api.search import SEARCH, Hits
from scrubjay.client.sdk import Client


@dataclass(frozen=True)
class Project:
    client: Client
    name: str

    def search(self, query: str, **arguments: Any) -> Hits:
        return self.client.call(SEARCH, SEARCH.arguments(project=self.name, query=query, **arguments))

    def recall(self, query: str, **arguments: Any) -> Recalled:
        return self.client.call(RECALL, RECALL.arguments(project=self.name, query=query, **arguments))


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SCRUBJAY_HOME"] = str(Path(scratch, "home"))
        try:
            yield Path(scratch)
        finally:
            command("stop")


@contextmanager
def indexed(folder: Path) -> Iterator[Project]:
    name = f"bench-{uuid.uuid4().hex[:8]}"
    command("project", "add", name, str(folder))
    try:
        with Client() as client:
            yield Project(client, name)
    finally:
        command("project", "remove", name, "--delete-notes")


def command(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "scrubjay", *arguments], check=True, stdout=subprocess.DEVNULL)
