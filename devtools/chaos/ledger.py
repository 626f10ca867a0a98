"""What the callers asked for, what they were told, and so what the notes must hold."""

from __future__ import annotations

import itertools
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from uuid import uuid4

# Each piece of text that is written has a word of its own.
MARK = re.compile(r"\blot\d+x\b")

# A project's name and a path.
Place = tuple[str, str]


@dataclass
class Change:
    """`create`, `overwrite`, `append`, `move` or `delete`."""

    kind: str
    place: Place
    mark: str = ""
    destination: str = ""
    request_id: str = field(default_factory=lambda: uuid4().hex)
    was_unknown: bool = False
    acknowledged: bool = False


class Ledger:
    """Only appends may share a note, so no two threads change one entry in ways that conflict."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self.notes: dict[Place, list[str]] = {}
        # When the change that took each mark away was acknowledged.
        self.removed: dict[str, float] = {}
        # When the last search that returned each mark began.
        self._seen: dict[str, float] = defaultdict(float)
        self._numbers = itertools.count()

    def new_mark(self) -> str:
        return f"lot{next(self._numbers)}x"

    def acknowledge(self, change: Change) -> None:
        change.acknowledged = True
        if change.kind == "move":
            self.notes[change.place[0], change.destination] = self.notes.pop(change.place)
        if change.kind in ("overwrite", "delete"):
            self.removed |= dict.fromkeys(self.notes.pop(change.place), time.monotonic())
        if change.mark:
            self.notes.setdefault(change.place, []).append(change.mark)

    def saw(self, text: str, asked_at: float) -> None:
        for mark in MARK.findall(text):
            self._seen[mark] = max(self._seen[mark], asked_at)

    def check_searches(self) -> Iterator[str]:
        written = {change.mark for change in self.changes if change.acknowledged}
        for mark, asked_at in self._seen.items():
            if mark not in written:
                yield f"A search returned {mark}, which was never written"
            elif asked_at > self.removed.get(mark, asked_at):
                yield f"A search returned {mark} after its deletion was acknowledged"

    def check_journal(self, revisions: Counter[str]) -> Iterator[str]:
        """`revisions` counts the journal's entries by request id."""
        for change in self.changes:
            if (count := revisions[change.request_id]) != change.acknowledged:
                answer = "acknowledged" if change.acknowledged else "refused"
                yield f"The {answer} {change.kind} of {'/'.join(change.place)} has {count} revisions"
        for request_id in revisions.keys() - {change.request_id for change in self.changes}:
            yield f"The journal has a change that nobody asked for, with request id {request_id}"

    def check_notes(self, stored: Mapping[Place, str]) -> Iterator[str]:
        for place in sorted(self.notes.keys() | stored.keys()):
            wanted, found = Counter(self.notes.get(place, [])), Counter(MARK.findall(stored.get(place, "")))
            for mark in wanted - found:
                yield f"{mark} is lost from {'/'.join(place)}"
            for mark in found - wanted:
                yield f"{mark} is {'doubled' if mark in wanted else 'out of place'} in {'/'.join(place)}"
