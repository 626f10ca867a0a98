"""A parsed note as rows of the catalog."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from sqlalchemy import Table

from scrubjay.catalog.files import File
from scrubjay.catalog.tables import observations, passages, properties, standings, tasks
from scrubjay.notes.claims import Claims, claims_of_fact, claims_of_note
from scrubjay.notes.document import Note
from scrubjay.notes.facts import statement_of
from scrubjay.notes.secrets import Secret
from scrubjay.notes.times import first_day

Row = dict[str, Any]
Rows = dict[Table, list[Row]]

# A title or heading of any length is repeated in each passage beneath it.
_LONGEST_LABEL = 200
_OVERVIEW_CHARACTERS = 1000
_MOST_SECRETS = 100
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def rows_of(file: File, note: Note, problem: str | None, secrets: list[Secret]) -> Rows:
    head = note.head
    summary = {"version": file.version, "type": head.type, "tags": head.tags, "frontmatter": head.properties}
    all_tags = list(dict.fromkeys([*head.tags, *(tag for fact in note.observations for tag in fact.tags)]))
    summary |= {"all_tags": all_tags, "day": _day_of(file, note)}
    overview = _overview(file, note)
    summary |= {"overview": overview, "overview_hash": _hash(overview)}
    summary |= {"secrets": [{"line": each.line, "kind": each.kind} for each in secrets[:_MOST_SECRETS]]}
    rows = {
        properties: [summary | {"passages": len(note.passages), "problem": problem or head.problem}],
        observations: [
            {"position": position, "category": fact.category, "text": fact.text, "tags": fact.tags}
            | {"context": fact.context, "line": fact.line, "statement": statement_of(fact)}
            for position, fact in enumerate(note.observations)
        ],
        tasks: [{"position": position, **asdict(task)} for position, task in enumerate(note.tasks)],
        passages: list(_passage_rows(file, note)),
    }
    rows[standings] = list(_standing_rows(file, note, rows[passages]))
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
            "label_length": len(indexed_text) - len(passage.plain),
        }


def _standing_rows(file: File, note: Note, passage_rows: list[Row]) -> Iterator[Row]:
    facts = {fact.line: fact for fact in note.observations}
    claimed = [(file.id, 0, claims_of_note(note.head.properties))] + [
        (row["key"], row["start_line"], claims_of_fact(facts[row["start_line"]]))
        for row in passage_rows
        if row["start_line"] in facts
    ]
    for key, line, claims in claimed:
        if claims != Claims():
            times = [[time.kind, *(day and day.toordinal() for day in time.days)] for time in claims.times]
            yield vars(claims) | {"key": key, "line": line, "times": times}


def _overview(file: File, note: Note) -> str:
    """Its folders and title, its description and aliases, then how it begins."""
    head, description = note.head, note.head.properties.get("description")
    label = " > ".join([*file.path.split("/")[:-1], head.title])[-_LONGEST_LABEL:]
    said = [description if isinstance(description, str) else "", *(f"{alias}." for alias in head.aliases[:5])]
    opening = " ".join(filter(None, [*said, *(passage.plain for passage in note.passages[:30])]))
    return f"{label}: {opening[:_OVERVIEW_CHARACTERS]}"


def _day_of(file: File, note: Note) -> int | None:
    """From its `date`, its file name as a daily note has it, or else `created`."""
    given = note.head.properties
    for text in (given.get("date"), file.path.rpartition("/")[2], given.get("created")):
        with suppress(ValueError):
            return first_day(found[0] if (found := _ISO_DAY.search(str(text))) else str(text)).toordinal()
    return None


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
