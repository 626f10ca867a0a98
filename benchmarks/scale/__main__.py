"""How the embedded profile's costs grow with the number of notes. It runs on Linux."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.scale.calls import Calls
from benchmarks.scale.corpus import PASSAGES, Corpus
from benchmarks.scale.large_home import PROJECT, build, cpu_seconds, server_process, wait_until_indexed
from benchmarks.scale.synthetic_encoder import DIMENSIONS, synthetic_encoder
from benchmarks.server import indexed, scratch_home
from scrubjay.api.project_info import PROJECT_INFO
from scrubjay.client.home import Home
from scrubjay.client.launcher import stop_server
from scrubjay.client.sdk import Client

_QUESTIONS = Path(__file__).parents[1] / "data" / "help-vault-questions.jsonl"
_CALLS = 200
_STORES = {
    "blobs": "data/blobs/**/*",
    "catalog": "data/catalog.db*",
    "keyword index": "index/lexical.db*",
    "vectors": "index/vectors/**/*",
}


def growth(vault: Path) -> Iterator[str]:
    """`vault` has a folder for each language. Both sizes get the same calls, about the English notes."""
    small, large = _vault_figures(vault, "en"), _vault_figures(vault, "[!.]*/")
    yield "The help vault as a bound folder, with the default encoder. A call's time is its p50."
    yield f"{'':28}{'1x':>10}{'10x':>10}{'ratio':>8}"
    for name, figure in small.items():
        places = 0 if figure > 100 else 1
        yield f"{name:28}{figure:10,.{places}f}{large[name]:10,.{places}f}{large[name] / figure:8.1f}"


def large(notes: int, folder: Path | None = None) -> Iterator[str]:
    """A home in `folder` is kept. If it has been built already, it is only measured."""
    corpus = Corpus(notes)
    yield f"{notes:,} generated notes of {PASSAGES} passages each."
    yield f"Vectors are synthetic, of {DIMENSIONS} dimensions, from an endpoint on loopback."
    yield "A search includes that call, but no model's encoding of the query, nor scoring by token vectors."
    with (
        TemporaryDirectory() as scratch,
        mock.patch.dict(os.environ, SCRUBJAY_HOME=str(folder or scratch), SCRUBJAY_URL=""),
        synthetic_encoder(),
    ):
        home = Home.from_environment()
        # One that is running has another run's encoder.
        stop_server(home)
        try:
            yield "Build:"
            yield from build(home, corpus)
            with Client(project=PROJECT) as client:
                wait_until_indexed(client)
            stop_server(home)
            yield from _disk(home, notes)
            yield from _serving(home, corpus)
        finally:
            stop_server(home)


def _vault_figures(vault: Path, languages: str) -> dict[str, float]:
    questions = [json.loads(line)["question"] for line in _QUESTIONS.read_text("utf-8").splitlines()]
    english = sorted((vault / "en").rglob("*.md"))
    paths = [path.relative_to(vault).as_posix() for path in english]
    texts = [path.read_text("utf-8").rpartition("\n---\n")[2][:2000] for path in english[::3]]
    with scratch_home() as scratch:
        for language in vault.glob(languages):
            shutil.copytree(language, scratch / "vault" / language.name)
        for path in (scratch / "vault").rglob("*"):
            path.chmod(0o700)
        server = server_process(Home.from_environment())
        started, spent = time.monotonic(), cpu_seconds(server)
        with indexed(scratch / "vault") as project, Client(project=project.name) as client:
            seconds, cpu = time.monotonic() - started, cpu_seconds(server) - spent
            counted = client.call(PROJECT_INFO, PROJECT_INFO.arguments()).statistics
            costs = dict(Calls(client, server, questions, paths, texts).costs())
    return {
        "notes": counted.notes,
        "passages": counted.passages,
        "indexing, s": seconds,
        "indexing, s of CPU": cpu,
        **{f"{name}, ms": cost.p50 for name, cost in costs.items()},
    }


def _disk(home: Home, notes: int) -> Iterator[str]:
    used = {
        name: sum(path.stat().st_blocks * 512 for path in home.root.glob(pattern)) / notes / 1000
        for name, pattern in _STORES.items()
    }
    yield f"Disk, KB a note: {', '.join(f'{name} {size:.1f}' for name, size in used.items())}"
    has_graph = any(home.index.glob("vectors/*/segments/*/vector_index/*"))
    yield f"HNSW was {'built' if has_graph else 'not built'}."


def _serving(home: Home, corpus: Corpus) -> Iterator[str]:
    numbers = random.Random(0).sample(range(corpus.size), min(_CALLS, corpus.size))
    questions, paths = [*map(corpus.question, numbers)], [*map(corpus.path, numbers)]
    texts = [corpus.text(corpus.size + number) for number in numbers]
    started = time.monotonic()
    with Client(project=PROJECT) as client:
        client.search(questions[0])
        seconds, server = time.monotonic() - started, server_process(home)
        yield f"Cold start to the first hybrid answer: {seconds:.1f} s, {cpu_seconds(server):.1f} s of CPU"
        calls = Calls(client, server, questions, paths, texts)
        hub = calls.cost(lambda path: client.context(path, depth=2), [corpus.path(0)] * 13)
        yield f"{'ms':28}{'p50':>8}{'p95':>8}{'CPU':>8}"
        for name, cost in [*calls.costs(), ("context of the most linked", hub)]:
            yield f"{name:28}" + "".join(f"{figure:8.1f}" for figure in cost)
        memory = server.memory_info()
        resident, anonymous = memory.rss / 1e6, (memory.rss - memory.shared) / 1e6
        yield f"Server memory afterwards: {resident:.0f} MB resident, of which {anonymous:.0f} anonymous"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    growing = commands.add_parser("growth", help="the help vault in English, and in ten languages")
    growing.add_argument("--vault", type=Path, required=True, help="the folder that holds `en`")
    generated = commands.add_parser("large", help="generated notes")
    generated.add_argument("--notes", type=int, default=100_000)
    generated.add_argument("--home", type=Path, help="keep the build here, and use it again")
    given = parser.parse_args()
    if given.command == "growth" and not (given.vault / "en").is_dir():
        parser.error(f"{given.vault} has no folder `en`")
    if given.command == "large" and given.notes < 10:
        parser.error("--notes must be at least 10")
    for line in growth(given.vault) if given.command == "growth" else large(given.notes, given.home):
        print(line, flush=True)


if __name__ == "__main__":
    main()
