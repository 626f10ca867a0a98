"""A parsed note as rows of the catalog."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Table

from scrubjay.catalog.files import File
from scrubjay.catalog.tables import observations, passages, properties
from scrubjay.notes.document import Note

Row = dict[str, Any]
Rows = dict[Table, list[Row]]

# A title or heading of any length is repeated in each passage beneath it.
_LONGEST_LABEL = 200


def rows_of(file: File, note: Note, problem: str | None) -> Rows:
    head = note.head
    summary = {"version": file.version, "type": head.type, "tags": head.tags, "frontmatter": head.properties}
    rows = {
        properties: [summary | {"passages": len(note.passages), "problem": problem or head.problem}],
        observations: [
            {"position": position, "category": fact.category, "text": fact.text, "tags": fact.tags}
            | {"context": fact.context, "line": fact.line}
            for position, fact in enumerate(note.observations)
        ],
        passages: list(_passage_rows(file, note)),
    }
    owner = {"file_id": file.id, "project_id": file.project_id}
    return {table: [row | owner for row in table_rows] for table, table_rows in rows.items()}


def _passage_rows(file: File, note: Note) -> Iterator[Row]:
    title = note.head.title[:_LONGEST_LABEL]
    seen: Counter[str] = Counter()
    for position, passage in enumerate(note.passages):
        headings = [heading[:_LONGEST_LABEL] for heading in passage.section]
        label = " > ".join(dict.fromkeys([title, *headings]))
        indexed_text = f"{label}: {passage.plain}"
        text_hash = _hash(indexed_text)
        seen[text_hash] += 1
        yield {
            # Lines are not in the key, so text that only shifts keeps its index entries.
            "key": file.id + _hash(f"{text_hash} {seen[text_hash]}")[:16],
            "position": position,
            "text_hash": text_hash,
            "start_line": passage.start_line,
            "end_line": passage.end_line,
            "words": len(passage.plain.split()),
            "section": " > ".join(headings),
            "text": passage.text,
            "indexed_text": indexed_text,
        }


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
