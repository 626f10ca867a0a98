"""While one workspace imports in bulk, how soon another's single write is found."""

from __future__ import annotations

import argparse
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from typing import Literal

from benchmarks import chatter
from benchmarks.crowd import import_notes, print_and_exit, spread, status, target, verdict, wait_for
from scrubjay.client.sdk import Client

_TARGET_SECONDS = 1
_PATIENCE_SECONDS = 30
_PAUSE_SECONDS = 0.4
# A text, and a question with none of its words, so that only its vector can find it.
_SUBJECTS = (
    ("The physician prescribed antibiotics.", "medicine from a doctor"),
    ("Our automobile needs new tyres.", "car wheel replacement"),
    ("The puppy barked all night.", "noisy dog"),
    ("We baked a sourdough loaf.", "making bread"),
    ("Heavy rain flooded the cellar.", "basement under water after a storm"),
    ("She plays violin in an orchestra.", "classical musician"),
)


def report(notes: int = 10_000, writes: int = 60) -> Iterator[str]:
    chance = random.Random(0)
    texts = [(f"note-{n}.md", chatter.note(chance, n)) for n in range(notes)]
    times: dict[str, list[float]] = {"acknowledged": [], "found by keyword": [], "found by meaning": []}
    backlogs = []
    with target() as server, server.member() as importer, server.member() as writer:
        # The model loads, and the workspace's indexes are made.
        writer.write("A first note.", title="First")
        wait_for(writer)
        with ThreadPoolExecutor(1) as background:
            sending = background.submit(import_notes, importer, texts)
            while not (status(importer).files or sending.done()):
                time.sleep(0.05)
            for number, subject in zip(range(writes), cycle(_SUBJECTS)):
                for taken, seconds in zip(times.values(), _write(writer, number, *subject), strict=True):
                    taken.append(seconds)
                backlogs.append(status(importer).pending)
                time.sleep(_PAUSE_SECONDS)
            sending.result()
    yield f"{writes} single writes, while another workspace imports {notes:,} generated notes"
    yield from (f"{name:18} {spread(taken)}" for name, taken in times.items())
    busy = (f"{stage} {sum(bool(each.get(stage)) for each in backlogs)}" for stage in backlogs[0])
    yield f"Writes after which a stage still had the import's files: {', '.join(busy)}"
    yield verdict(all(any(each.values()) for each in backlogs), "the import ran throughout")
    slowest = max(times["found by meaning"])
    yield verdict(slowest <= _TARGET_SECONDS, f"every write was found both ways within {_TARGET_SECONDS} s")


def _write(writer: Client, number: int, text: str, question: str) -> Iterator[float]:
    """The seconds from the start of the call to its reply, and to each search that finds the note."""
    chance = random.Random(number)
    # Notes of 6, 11 and 16 passages.
    rest = "\n".join(chatter.note(chance, 0) for _ in range(1 + number % 3))
    began, mark = time.monotonic(), f"entry{number}x"
    path = writer.write(f"{text} {mark}\n\n{rest}", title=f"Entry {number}").file_path
    yield time.monotonic() - began
    searches: dict[Literal["text", "semantic"], str] = {"text": mark, "semantic": question}
    for mode, query in searches.items():
        while time.monotonic() - began < _PATIENCE_SECONDS:
            if path in (hit.file_path for hit in writer.search(query, mode=mode).results):
                break
            time.sleep(0.02)
        yield time.monotonic() - began
    # Or the notes on its subject would in time fill the page.
    writer.delete(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fairness", description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000, help="in the import")
    parser.add_argument("--writes", type=int, default=60)
    print_and_exit(report(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
