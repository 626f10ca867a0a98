"""Choosing the right note, and knowing when there is none. The questions are model-labelled."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.server import indexed

_LABELS = ("high", "low", "none")


def report(title: str, folder: Path, questions_file: Path) -> Iterator[str]:
    counts: Counter[tuple[str, str]] = Counter()
    with indexed(folder) as project:
        for question in map(json.loads, questions_file.read_text("utf-8").splitlines()):
            kind, wanted = question["kind"], question.get("paths", [])
            reply = project.search(question["question"])
            paths = [hit.file_path for hit in reply.results]
            # A multi-hop question lists the note that it names, then the one with the answer.
            answers = wanted[1:] if kind == "multi_hop" else wanted
            is_first = bool({*paths[:1]} & {*answers})
            met = {
                "questions": True,
                "first": is_first,
                "top three": bool({*paths[:3]} & {*answers}),
                reply.confidence: True,
                "high and first": is_first and reply.confidence == "high",
                "recall: empty": not project.recall(question["question"]).items,
                "strict: empty": not project.search(question["question"], strict=True).results,
            }
            counts.update((kind, name) for name, is_met in met.items() if is_met)
    columns = (
        "questions",
        "first",
        "top three",
        *_LABELS,
        "high and first",
        "strict: empty",
        "recall: empty",
    )
    yield f"{title:14}" + "".join(f"  {name:>4}" for name in columns)
    for kind in dict.fromkeys(kind for kind, _ in counts):
        yield f"{kind:14}" + "".join(f"  {counts[kind, name]:{max(4, len(name))}}" for name in columns)
