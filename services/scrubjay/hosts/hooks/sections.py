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

# The page, its size, and how many of its hits an earlier one gave. The first few are usually enough.
_PAGES = (1, 15, 0), (1, 100, 15), (2, 100, 0)
_MOST_NOTES = 30
# Left out by the server, as a few days' checkpoints would fill every page.
_NO_CHECKPOINTS = {"type": {"$ne": CHECKPOINT}}
_OPEN_MARKS = (" ", "/")
_CLOSED = ("done", "closed", "completed", "cancelled", "rejected", "deprecated", "superseded", "archived")

Json = dict[str, Any]


class Item(NamedTuple):
    text: str
    source: str


class Sections:
    """A filter on other properties reads every note's, so only those that might be listed are looked at."""

    def __init__(self, memory: Memory, workspace: Workspace) -> None:
        self._memory, self._workspace, self._repository = memory, workspace, workspace.repository
        self._properties = cache(self._read_properties)

    def tasks(self) -> list[Item]:
        boxes = (hit for hit in self._search(items="tasks") if hit["status"] in _OPEN_MARKS)
        return self._notes_then_lines("task", boxes)

    def decisions(self) -> list[Item]:
        return self._notes_then_lines("decision", self._search(items="observations", categories=["decision"]))

    def changes(self) -> list[Item]:
        changed = self._search(since=self._workspace.timeframe)
        notes = (each for each in changed if each["file_path"].endswith((".md", ".markdown")))
        return [_named(note) for note in islice(self._ours(notes), MOST_ITEMS)]

    def on_topic(self, query: str) -> list[Item]:
        recalled = self._memory.call("recall", query=query, max_tokens=800)
        return [_cited(hit) for hit in recalled["items"][:MOST_ITEMS]]

    def _notes_then_lines(self, note_type: str, lines: Iterable[Json]) -> list[Item]:
        """Where there are many of both, neither crowds the other out."""
        cited = [_cited(hit) for hit in islice(filter(self._is_open, self._ours(lines)), MOST_ITEMS)]
        notes = filter(self._is_open, self._ours(self._search(note_types=[note_type])))
        named = [_named(note) for note in islice(notes, max(MOST_ITEMS // 2, MOST_ITEMS - len(cited)))]
        return (named + cited)[:MOST_ITEMS]

    def _search(self, **arguments: object) -> Iterator[Json]:
        for page, size, seen in _PAGES:
            found = self._memory.call(
                "search", page=page, page_size=size, filters=_NO_CHECKPOINTS, **arguments
            )
            hits = found["results"][seen:]
            yield from (hit for hit in hits if hit.get("standing") not in ("superseded", "expired"))
            if not found["has_more"]:
                return

    def _ours(self, hits: Iterable[Json]) -> Iterator[Json]:
        """A note that names no repository is about all of them."""
        notes: set[str] = set()
        for hit in hits:
            notes.add(hit["id"])
            if len(notes) > _MOST_NOTES:
                return
            if (properties := self._properties(hit["id"])) is not None:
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
