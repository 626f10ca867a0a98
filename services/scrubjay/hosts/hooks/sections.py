"""Finds what a briefing lists: open tasks, decisions that hold, and recent changes, each newest first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from scrubjay.hosts.hooks.memory import Memory
from scrubjay.hosts.hooks.places import CHECKPOINT
from scrubjay.hosts.hooks.workspace import Workspace

MOST_ITEMS = 5

_MOST_PAGES = 3
_MOST_CANDIDATES = 30
_OPEN_MARKS = (" ", "/")
_CLOSED = ("done", "closed", "completed", "cancelled", "rejected", "deprecated", "superseded", "archived")

Json = dict[str, Any]


class Item(NamedTuple):
    text: str
    source: str


class Sections:
    """A filter on properties reads every note's, so only the few notes that might be listed are looked at."""

    def __init__(self, memory: Memory, workspace: Workspace) -> None:
        self._memory, self._workspace, self._repository = memory, workspace, workspace.repository
        self._properties = cache(self._read_properties)

    def tasks(self) -> list[Item]:
        boxes = (hit for hit in self._search(items="tasks", page_size=50) if hit["status"] in _OPEN_MARKS)
        return self._notes_then_lines("task", boxes)

    def decisions(self) -> list[Item]:
        return self._notes_then_lines("decision", self._search(items="observations", categories=["decision"]))

    def changes(self) -> list[Item]:
        changed = self._memory.call(
            "project", command="recent", since=self._workspace.timeframe, page_size=100
        )
        notes = (each for each in changed["results"] if each["file_path"].endswith((".md", ".markdown")))
        return [_named(note) for note in islice(self._ours(notes), MOST_ITEMS)]

    def on_topic(self, query: str) -> list[Item]:
        recalled = self._memory.call("recall", query=query, max_tokens=800)
        return [_cited(hit) for hit in recalled["items"][:MOST_ITEMS]]

    def _notes_then_lines(self, note_type: str, lines: Iterable[Json]) -> list[Item]:
        """Where there are many of both, neither crowds the other out."""
        cited = [_cited(hit) for hit in islice(filter(self._is_open, self._ours(lines)), MOST_ITEMS)]
        notes = filter(self._is_open, self._ours(self._search(note_types=[note_type], page_size=30)))
        named = [_named(note) for note in islice(notes, max(MOST_ITEMS // 2, MOST_ITEMS - len(cited)))]
        return (named + cited)[:MOST_ITEMS]

    def _search(self, **arguments: object) -> Iterator[Json]:
        for page in range(1, _MOST_PAGES + 1):
            found = self._memory.call("search", page=page, **arguments)
            yield from (
                hit for hit in found["results"] if hit.get("standing") not in ("superseded", "expired")
            )
            if not found["has_more"]:
                return

    def _ours(self, hits: Iterable[Json]) -> Iterator[Json]:
        """A note that names no repository is about all of them."""
        checkpoints = f"{self._workspace.capture_folder}/"
        for hit in islice(
            (each for each in hits if not each["file_path"].startswith(checkpoints)), _MOST_CANDIDATES
        ):
            properties = self._properties(hit["id"])
            if properties is not None and properties.get("type") != CHECKPOINT:
                named = properties.get("repository") or self._repository
                if self._repository in (named if isinstance(named, list) else [named]):
                    yield hit

    def _is_open(self, hit: Json) -> bool:
        return str((self._properties(hit["id"]) or {}).get("status")).lower() not in _CLOSED

    def _read_properties(self, note_id: str) -> Json | None:
        note = self._memory.read(note_id, include_content=False)
        return None if note is None else dict(note["frontmatter"])


def _cited(hit: Json) -> Item:
    return Item(hit["text"], hit["citation"])


def _named(note: Json) -> Item:
    return Item(note["title"], f"{note['file_path']}, {note['updated_at'][:10]}")
