"""Evidence retrieval on LoCoMo (Maharana et al., 2024): a dated note a sitting, a paragraph a turn."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.quality.recall import RecallScores
from benchmarks.server import indexed
from scrubjay.notes.times import first_day

_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}
_TOP = 10

# A turn's sitting and its number in it.
Turn = tuple[int, int]


def report(file: Path, scratch: Path) -> Iterator[str]:
    recalled = RecallScores()
    rows: defaultdict[str, list[tuple[float, ...]]] = defaultdict(list)
    for number, sample in enumerate(json.loads(file.read_bytes())):
        folder = scratch / f"conversation-{number}"
        turn_at = _write_notes(sample["conversation"], folder)
        with indexed(folder) as project:
            for question in sample["qa"]:
                if wanted := _turns(" ".join(question["evidence"])) & {*turn_at.values()}:
                    hits = project.search(question["question"], items="passages", page_size=_TOP).results
                    recalled.ask(project, question["question"], wanted, turn_at)
                    ranked = [turn_at.get((hit.file_path, hit.start_line)) for hit in hits]
                    for name in ("all", _CATEGORIES[question["category"]]):
                        rows[name].append(_measures(list(dict.fromkeys(ranked)), wanted))
    yield f"{'LoCoMo':14}{'questions':>10}{'Hit@1':>8}{'Hit@10':>8}{'Recall@10':>11}{'MRR@10':>8}"
    for name, scores in sorted(rows.items(), key=lambda row: -len(row[1])):
        first, hit, recall, mrr = map(fmean, zip(*scores, strict=True))
        yield f"{name:14}{len(scores):10}{first:8.3f}{hit:8.3f}{recall:11.3f}{mrr:8.3f}"
    yield from ["", *recalled.report()]


def _measures(ranked: list[Turn | None], wanted: set[Turn]) -> tuple[float, ...]:
    ranks = [rank for rank, turn in enumerate(ranked, 1) if turn in wanted]
    return 1 in ranks, bool(ranks), len(ranks) / len(wanted), 1 / min(ranks) if ranks else 0


def _write_notes(conversation: dict[str, Any], folder: Path) -> dict[tuple[str, int], Turn]:
    """Returns the turn at each path and line."""
    folder.mkdir()
    turn_at: dict[tuple[str, int], Turn] = {}
    for sitting in (int(key[8:]) for key in conversation if key[8:].isdigit() and key.startswith("session_")):
        path, turns = f"Chat {sitting}.md", conversation[f"session_{sitting}"]
        header = f"---\ndate: {_day(conversation[f'session_{sitting}_date_time'])}\n---"
        (folder / path).write_text("\n\n".join([header, *map(_paragraph, turns)]) + "\n", "utf-8")
        turn_at |= {(path, 5 + 2 * index): _turns(turn["dia_id"]).pop() for index, turn in enumerate(turns)}
    return turn_at


def _paragraph(turn: dict[str, str]) -> str:
    caption = turn.get("blip_caption")
    return " ".join(
        [f"{turn['speaker']}:", *turn["text"].split(), *([f"[photo: {caption}]"] if caption else [])]
    )


def _day(time_and_date: str) -> date:
    return first_day(time_and_date.partition(" on ")[2])


def _turns(references: str) -> set[Turn]:
    return {(int(sitting), int(turn)) for sitting, turn in re.findall(r"(\d+):(\d+)", references)}
