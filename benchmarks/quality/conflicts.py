"""How well bm_remember tells a fact that contradicts another from one that does not."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.server import indexed
from scrubjay.api.memory import REMEMBER
from scrubjay.api.writing import DELETE


def report(pairs_file: Path, scratch: Path) -> Iterator[str]:
    """Every old fact is stored first, so each new one also meets those that it has nothing to do with."""
    with pairs_file.open(encoding="utf-8", newline="") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    (folder := scratch / "facts").mkdir()
    olds = dict.fromkeys(pair["old"] for pair in pairs)
    (folder / "Facts.md").write_text("".join(f"- [fact] {old}\n" for old in olds), "utf-8")
    asked, shown, others = Counter[str](), Counter[str](), 0
    with indexed(folder) as project:
        for pair in pairs:
            stored = project.client.call(REMEMBER, REMEMBER.arguments(project=project.name, text=pair["new"]))
            texts = [each.text.removeprefix("- [fact] ") for each in stored.conflicts]
            asked[pair["label"]] += 1
            shown[pair["label"]] += pair["old"] in texts
            others += len(set(texts) - {pair["old"]})
            project.client.call(DELETE, DELETE.arguments(project=project.name, identifier=stored.fact))
    yield from (f"Pairs that {label}: {shown[label]} of {asked[label]} shown as conflicts" for label in asked)
    yield f"Other facts shown, in all: {others}"
