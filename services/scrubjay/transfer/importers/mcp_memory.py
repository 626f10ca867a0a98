"""The file of the MCP reference memory server: a JSON object on each line, an entity or a relation."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import TextIO

from scrubjay.notes.head import read_head
from scrubjay.transfer.importers.draft import Draft, pieces
from scrubjay.transfer.importers.export import Unreadable, Wanted
from scrubjay.transfer.importers.inert import observation
from scrubjay.transfer.importers.json_stream import MAX_RECORD_CHARACTERS, json_records
from scrubjay.transfer.importers.records import (
    BadRecord,
    Fields,
    Reader,
    Record,
    line_of,
    list_of,
    numbered,
    text_of,
)
from scrubjay.transfer.importers.relations import relation

MEMORY_FILE = Wanted(r"memory\.jsonl?", "memory.jsonl")
_DECODER = json.JSONDecoder(parse_float=Decimal)
_PATH_IN_LINK = re.compile(r"(?<=\[\[)[^|]*\|")
# Of an entity that names none.
_NO_TYPE = "entity"


def drafts(reader: Reader, path_of: Callable[[str, str], str]) -> Iterator[Draft]:
    """Relations come last in the file, so a first reading gathers them, without the observations."""
    names: set[str] = set()
    said_again: defaultdict[str, list[object]] = defaultdict(list)
    relations: defaultdict[str, list[Record]] = defaultdict(list)
    for record in reader.read(_values):
        fields = record.fields
        if _is_relation(fields):
            if (source := line_of(fields.get("from"))) and line_of(fields.get("to")):
                relations[source].append(record)
            else:
                reader.skip(record.position, "The relation lacks its `from` or its `to`.")
        elif not fields.keys() & {"entityType", "observations"} and fields.get("type") != "entity":
            reader.skip(record.position, "It is neither an entity nor a relation.")
        elif not (name := line_of(fields.get("name"))):
            reader.skip(record.position, "The entity has no name.")
        elif name in names:
            said_again[name] += list_of(fields.get("observations"))
        else:
            names.add(name)

    def entity(position: str, name: str, fields: Fields) -> Draft:
        said = list_of(fields.get("observations"))
        said = said + [each for each in said_again[name] if each not in said]
        if any(isinstance(each, dict | list) for each in said):
            reader.skip(position, "One of its observations is not text. The others were imported.")
        blocks = [
            f"{observation(piece)}\n" for each in said for piece in pieces(text_of(each)) if piece.strip()
        ]
        for _, edge in relations.get(name, []):
            target = line_of(edge["to"])
            path = path_of(_key(target), target) if target in names or target in relations else None
            blocks.append(relation(line_of(edge.get("relationType")), target, path))
        type = line_of(fields.get("entityType")) or _NO_TYPE
        properties: dict[str, object] = {"title": name, "type": type, "imported_from": "mcp-memory"}
        return Draft(position, _key(name), name, properties, blocks, facts=_facts)

    unwritten = set(names)
    for position, fields in reader.read(_values):
        if not _is_relation(fields) and (name := line_of(fields.get("name"))) in unwritten:
            unwritten.remove(name)
            yield entity(position, name, fields)
    # A relation needs a note to stand in.
    yield from (entity(edges[0].position, name, {}) for name, edges in relations.items() if name not in names)


def _key(name: str) -> str:
    return f"mcp entity {name}"


def _facts(note: str) -> set[str]:
    """Its type, observations and relations. A relation stays the same when its target appears or moves."""
    head = read_head("entity.md", note)
    lines = note[head.body_offset :].split("\n")
    facts = {line if line.startswith("- [") else _PATH_IN_LINK.sub("", line) for line in lines if line}
    return facts if head.type == _NO_TYPE else facts | {f"type: {head.type}"}


def _is_relation(fields: Fields) -> bool:
    return fields.get("type") == "relation" or "relationType" in fields


def _values(text: TextIO) -> Iterator[tuple[str, object]]:
    """A file that was formatted, or saved from `read_graph`, is one JSON document."""
    start = text.read(200).lstrip()
    text.seek(0)
    if start.startswith(("[", "{\n")) or start.lstrip("{ ").startswith(('"entities"', '"relations"')):
        yield from numbered(json_records(text, ("entities", "relations")))
        return
    for number, line in enumerate(iter(partial(text.readline, MAX_RECORD_CHARACTERS), ""), 1):
        if len(line) == MAX_RECORD_CHARACTERS:
            raise Unreadable(f"Line {number} is over the limit of {MAX_RECORD_CHARACTERS:,} characters.")
        yield from ((f"line {number}", value) for value in _on_line(line))


def _on_line(line: str) -> Iterator[object]:
    """Two writers can leave two objects on one line."""
    try:
        line.encode()
        while line := line.strip().lstrip("\ufeff"):
            value, end = _DECODER.raw_decode(line)
            yield value
            line = line[end:].removeprefix(",")
    except UnicodeError:
        yield BadRecord("It is not text in UTF-8. Save the file as UTF-8.")
    except (ValueError, RecursionError):
        yield BadRecord("It is not valid JSON, or is cut off.")
