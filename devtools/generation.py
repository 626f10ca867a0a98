"""Store an embedded home and a backup as this version writes them: `python -m devtools.generation NAME`.

Every later version must open them; see tests/upgrade.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from devtools.project import ROOT
from scrubjay.api.backups import Backup
from scrubjay.api.operations import OPERATIONS
from scrubjay.cli.progress import wait_for_indexing
from scrubjay.client.home import Home
from scrubjay.client.launcher import ensure_server, stop_server
from scrubjay.client.sdk import Client
from scrubjay.transfer.backup import back_up
from scrubjay.transfer.disk import no_report

GENERATIONS = ROOT / "tests/upgrade/generations"
# Without the vector index, whose empty files take 150 MB. It is refilled from the stored embeddings.
_KEPT = ("data/**/*", "index/lexical.db*")
_FILES = {
    "beds/Leeks.md": b"---\naliases: [Alliums]\n---\nLift the leeks in November. See [[Compost]].\n",
    "Compost.md": b"\xef\xbb\xbfTurn the heap\r\nevery week.\r\n",
    "Crème fraîche.md": "Crème fraîche keeps a week.\n".encode("cp1252"),
    "pictures/plot.bin": bytes(range(256)) * 4,
    "Rota.html": b"<h1>Rota</h1><p>Water on Sundays.",
    "Frost.md": b"The first frost came on the ninth.\n",
    "Gate code.md": b"This one is purged.\n",
}


def call(client: Client, operation: str, /, **arguments: object) -> Any:
    declared = next(each for each in OPERATIONS if each.name == operation)
    return client.call(declared, declared.arguments.parse(arguments)).model_dump(mode="json")


def _fill(owner: Client, url: str) -> dict[str, str]:
    """Returns the secrets that the stored digests stand for."""
    call(owner, "project", command="create", name="garden", visibility="private", set_default=True)
    call(owner, "add_member", name="gardener", role="editor")
    call(owner, "share_project", project="garden", add=["gardener"])
    key = call(owner, "create_key", name="trowel", member="gardener", projects=["garden"], expires="never")
    call(owner, "commit", changes=[{"action": "put", "path": p, "content": c} for p, c in _FILES.items()])
    with Client(url, key["key"], agent="fixture") as gardener:
        call(gardener, "edit", identifier="Leeks", command="append", content="- [todo] mulch the bed")
        call(owner, "prune_history", older_than="2999-01-01")
        call(owner, "purge", identifier="Gate code")
        call(gardener, "create_snapshot", name="autumn")
        call(gardener, "edit", identifier="Leeks", command="append", content="- [yield] eleven kilos")
        call(gardener, "move", identifier="Compost", destination="heaps/Compost.md")
        call(gardener, "delete", identifier="Frost")
    link = call(owner, "create_share", identifier="Leeks", expires="never")["url"]
    return {"key": key["key"], "link": link.removeprefix(url)}


def _store_home(home: Path, target: Path) -> None:
    with tarfile.open(target, "w:gz") as archive:
        for path in sorted(path for pattern in _KEPT for path in home.glob(pattern) if path.is_file()):
            if str(home).encode() in path.read_bytes():
                sys.exit(f"{path.name} holds a path of this machine.")
            header = tarfile.TarInfo(path.relative_to(home).as_posix())
            header.size = path.stat().st_size
            with path.open("rb") as file:
                archive.addfile(header, file)


def make(folder: Path) -> None:
    for name in [name for name in os.environ if name.startswith("SCRUBJAY_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SCRUBJAY_HOME"] = scratch
        home = Home.from_environment()
        try:
            url = ensure_server(home).url
            with Client(url, home.local_key(), agent="fixture") as owner:
                expected: dict[str, object] = {**_fill(owner, url)}
                wait_for_indexing(None, no_report, timeout=300)
                expected["revisions"] = call(owner, "changes")["revisions"]
                folder.mkdir(parents=True)
                back_up(owner, folder / "backup.tar.gz", Backup())
        finally:
            stop_server(home)
        _store_home(home.root, folder / "home.tar.gz")
    expected["first_versions"] = {path: hashlib.sha256(data).hexdigest() for path, data in _FILES.items()}
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def main() -> None:
    if len(sys.argv) != 2 or (GENERATIONS / sys.argv[1]).exists():
        sys.exit(f"Give the name of a new folder in {GENERATIONS.relative_to(ROOT)}, such as catalog-0004.")
    make(GENERATIONS / sys.argv[1])


if __name__ == "__main__":
    main()
