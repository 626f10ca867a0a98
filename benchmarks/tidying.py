"""How the cost of `tidy` and `graph` grows: the CPU time of an embedded server on a scratch home.

Neither calls the encoder. They read stored vectors, so quick ones of the usual size stand in for a model's.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from pathlib import Path
from typing import Any
from zlib import crc32

import psutil

from benchmarks.server import Project, indexed, scratch_home
from scrubjay.api.base import Operation
from scrubjay.api.graph import GRAPH
from scrubjay.api.tidying import TIDY
from scrubjay.client.home import Home

_RUNS = 3
_COPY_EVERY = 20
_DIMENSIONS = 384


class _HashingEncoder(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        vectors = [[0] * _DIMENSIONS for _ in texts]
        for text, vector in zip(texts, vectors, strict=True):
            for word in text.split():
                vector[crc32(word.encode()) % _DIMENSIONS] += 1
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())

    def log_message(self, *_: object) -> None:
        pass


def use_hashing_encoder() -> None:
    encoder = ThreadingHTTPServer(("127.0.0.1", 0), _HashingEncoder)
    threading.Thread(target=encoder.serve_forever, daemon=True).start()
    os.environ.update(
        SCRUBJAY_ENCODER="openai", SCRUBJAY_ENCODER_URL=f"http://127.0.0.1:{encoder.server_port}"
    )


def generate(folder: Path, count: int) -> Path:
    """Made-up notes that all share one paragraph, which is the hard case for blocking.

    Each has prose, two facts and two links. One in twenty is a copy of the last with a word changed, and as
    many have a misspelled link, a repeated fact, or another note's name.
    """
    chance = random.Random(0)
    words = ["".join(chance.choices("bdgklmnprstaeiou", k=chance.randint(4, 8))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(10, len(words) + 10)))

    def say(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=zipf, k=length))

    titles = [f"{chance.choice(words)} {chance.choice(words)}".title() for _ in range(count)]
    template, text = say(20), ""
    for number, title in enumerate(titles):
        turn, (one, other, third) = number % _COPY_EVERY, chance.sample(titles, 3)
        fact = f"- [fact] {say(7)}\n"
        if turn == 1:
            text = text.replace(" ", " changed ", 1)
        else:
            link = other.replace(" ", "-") if turn == 2 else other
            name = third if turn == 3 else say(2)
            text = f"{template}\n\n{say(30)} {name} {say(20)} [[{one}]] [[{link}]]\n\n{fact}"
            text += fact if turn == 4 else f"- [fact] {say(7)}\n"
        path = folder / f"part {number % 25}" / f"{title}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return folder


def measure(name: str, folder: Path, home: Path) -> str:
    with indexed(folder) as project:
        record = Home(home, home).last_server()
        assert record, "indexing started the server"
        server = psutil.Process(record.pid)
        tidy, report = _timed(server, project, TIDY)
        graph, _ = _timed(server, project, GRAPH)
    megabytes = sum(path.stat().st_size for path in folder.rglob("*.md")) / 1e6
    cost = f"tidy {tidy:.2f} s ({1000 * tidy / report.notes:.2f} ms a note), graph {graph:.2f} s"
    return (
        f"{name}: {report.notes:,} notes, {megabytes:.1f} MB: {cost}\n  {report.counts}\n  {report.fixable}"
    )


def _timed(server: psutil.Process, project: Project, operation: Operation[Any, Any]) -> tuple[float, Any]:
    seconds = []
    for _ in range(_RUNS):
        before = sum(server.cpu_times()[:2])
        reply = project.client.call(operation, operation.arguments(project=project.name))
        seconds.append(sum(server.cpu_times()[:2]) - before)
    return statistics.median(seconds), reply


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tidying", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="folders of notes, which are only read")
    parser.add_argument("--sizes", type=int, nargs="*", default=[500, 2000, 8000], help="of generated notes")
    given = parser.parse_args()
    for folder in given.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is no folder")
    use_hashing_encoder()
    with scratch_home() as scratch:
        for size in given.sizes:
            print(measure("generated", generate(scratch / str(size), size), scratch / "home"), flush=True)
        for folder in given.folders:
            print(measure(folder.name, folder, scratch / "home"), flush=True)


if __name__ == "__main__":
    main()
