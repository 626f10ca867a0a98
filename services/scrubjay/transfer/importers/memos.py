"""A MemOS dump: a list of memories, with or without their vectors, or a graph of `nodes` and `edges`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from scrubjay.transfer.importers.draft import Draft, pieces
from scrubjay.transfer.importers.export import Wanted
from scrubjay.transfer.importers.inert import inert
from scrubjay.transfer.importers.records import (
    Fields,
    Reader,
    fields_of,
    line_of,
    list_of,
    text_of,
    time_of,
)
from scrubjay.transfer.importers.relations import relation

DUMP = Wanted(r"textual_memory\.json", "textual_memory.json")
_LISTS = ("nodes", "edges", "memories")
_TITLE_WORDS = 10
_KEPT = ("memory_type", "status", "memory_time", "user_id", "visibility")


def drafts(reader: Reader, path_of: Callable[[str, str], str]) -> Iterator[Draft]:
    """Edges come last in the file, so a first reading gathers them, with each memory's title."""
    titles: dict[str, str] = {}
    edges: defaultdict[str, list[tuple[str, Fields]]] = defaultdict(list)
    for position, fields in reader.records(*_LISTS):
        id, text, metadata = _memory(fields)
        if "target" in fields and not text:
            edges[line_of(fields.get("source"))].append((position, fields))
        elif not text:
            reader.skip(position, "It has no `memory` text, so it is no MemOS memory.")
        elif metadata.get("status") == "deleted":
            reader.skip(position, "It was deleted in MemOS.")
        else:
            titles[id] = line_of(metadata.get("key"))[:200] or " ".join(text[:200].split()[:_TITLE_WORDS])

    links: defaultdict[str, list[str]] = defaultdict(list)
    for source, listed in edges.items():
        for position, edge in listed:
            if source in titles and (target := line_of(edge["target"])) in titles:
                path = path_of(_key(target), titles[target])
                links[source].append(relation(line_of(edge.get("type")).lower(), titles[target], path))
            else:
                reader.skip(position, "The edge joins a memory that was not imported.")

    for position, fields in reader.records(*_LISTS):
        id, text, metadata = _memory(fields)
        if not text or id not in titles or metadata.get("status") == "deleted":
            continue
        blocks = [f"{inert(piece)}\n\n" for piece in pieces(text)]
        if background := text_of(metadata.get("background")).strip():
            blocks += ["## Background\n\n", *(f"{inert(piece)}\n\n" for piece in pieces(background))]
        blocks += ["## Relations\n\n", *links[id]] if id in links else []
        properties = _properties(titles[id], id if id != text else "", metadata)
        yield Draft(
            position, _key(id), titles[id], properties, blocks, modified=time_of(metadata.get("updated_at"))
        )


def _memory(fields: Fields) -> tuple[str, str, Fields]:
    """Its id, text and metadata. A memory without an id is known by its text."""
    item = fields_of(fields.get("payload")) or fields
    text = text_of(item.get("memory")).strip()
    return line_of(item.get("id") or fields.get("id")) or text, text, fields_of(item.get("metadata"))


def _key(id: str) -> str:
    return f"memos {id}"


def _properties(title: str, id: str, metadata: Fields) -> dict[str, object]:
    return {
        "title": title,
        "type": line_of(metadata.get("type")) or "memory",
        "imported_from": "memos",
        "imported_id": id,
        **{name: line_of(metadata.get(name)) for name in _KEPT},
        **{name: [*filter(None, map(line_of, list_of(metadata.get(name))))] for name in ("entities", "tags")},
        "created": time_of(metadata.get("created_at")),
    }
