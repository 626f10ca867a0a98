"""Indexing on the embedded server, beside the bare encoder: python -m benchmarks.indexing FOLDER"""

from __future__ import annotations

import argparse
import os
import shutil
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import psutil
from sqlalchemy import select, union

from benchmarks.indexing.bare_encoder import WAYS, seconds_to_encode
from benchmarks.server import command, scratch_home
from scrubjay.api.health import STATUS
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import passages, properties
from scrubjay.client.home import Home
from scrubjay.client.launcher import ensure_server
from scrubjay.client.sdk import Client
from scrubjay.embed.model_files import locate_model
from scrubjay.runtime.settings import Settings

_PROJECT = "bench"
_POLL_SECONDS = 0.2
_IDLE_SECONDS = 5


def report(folder: Path) -> list[str]:
    """Starts from an empty home and no server, whatever SCRUBJAY_URL says."""
    with patch.dict(os.environ), scratch_home() as scratch:
        os.environ.pop("SCRUBJAY_URL", None)
        home = Home.from_environment()
        model = locate_model(Settings.load(home.config_file).model)
        notes = shutil.copytree(folder, scratch / "notes")
        began = time.perf_counter()
        server = psutil.Process(ensure_server(home).pid)
        start = time.perf_counter() - began
        command("project", "add", _PROJECT, str(notes), "--no-wait")
        by_keyword = _wait_for("parse", "extract", "lexical") - began
        embedded = _wait_for("parse", "extract", "lexical", "embed", "vectors") - began
        time.sleep(_IDLE_SECONDS)
        resident = server.memory_info().rss
        texts = _texts(home)
    if not texts:
        raise SystemExit(f"{folder} has no notes.")
    bare = {way: seconds_to_encode(model, texts, way) for way in WAYS}
    best, alike = min(bare.values()), bare[WAYS[0]]
    rows = {
        "the server answers after": f"{start:.1f} s",
        "keyword search finds everything after": f"{by_keyword:.1f} s",
        "everything is embedded after": f"{embedded:.1f} s",
        **{f"bare encoder, {way}": f"{seconds:.1f} s" for way, seconds in bare.items()},
        "times the bare encoder's best": _ratios(embedded, start, best),
        "times the bare encoder, for equal vectors": _ratios(embedded, start, alike),
        "the server's resident memory, idle": f"{resident / 1e6:.0f} MB",
    }
    return [f"Indexing {len(texts):,} texts", *(f"  {name:44}{value}" for name, value in rows.items())]


def _wait_for(*stages: str) -> float:
    """The time at which these stages had nothing left to do."""
    with Client() as client:
        while True:
            status = client.call(STATUS, STATUS.arguments(project=_PROJECT, brief=True))
            if status.unavailable:
                raise SystemExit(status.as_text())
            [project] = status.projects
            pending = Counter(project.pending)
            if not (project.folder and project.folder.syncing) and not any(pending[each] for each in stages):
                return time.perf_counter()
            time.sleep(_POLL_SECONDS)


def _texts(home: Home) -> list[str]:
    """What the server has encoded: each distinct passage, and each note's overview."""
    catalog = Catalog(None, home.root / "data" / "catalog.db")
    with closing(catalog), catalog.reading() as connection:
        return list(connection.scalars(union(select(passages.c.indexed_text), select(properties.c.overview))))


def _ratios(embedded: float, start: float, bare: float) -> str:
    return f"{embedded / bare:.2f}, or {(embedded - start) / bare:.2f} without the server's start"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.indexing", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of notes, which is copied")
    folder = parser.parse_args().folder.expanduser()
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")
    print(*report(folder), sep="\n")


if __name__ == "__main__":
    main()
