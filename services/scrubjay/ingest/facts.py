"""Finds facts in the current bytes of a project, also those that parse has not reached."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import bindparam, select, union

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.tables import backlog, files, observations, standings
from scrubjay.ingest import targets
from scrubjay.ingest.targets import Site
from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError
from scrubjay.notes.facts import Fact, fact_with_id, facts_in, split_fact_id
from scrubjay.notes.paths import is_note

# Behind a longer queue a repeat may be missed. That makes a copy, which `tidy` finds.
_MOST_UNPARSED = 50
_MOST_NOTES = 20
_BARE_ID = re.compile(r"#?\^?([A-Za-z0-9-]{1,64})")

_UNPARSED = (
    select(backlog.c.file_id)
    .where(backlog.c.project_id == bindparam("project"), backlog.c.stage == Stage.PARSE.value)
    .order_by(backlog.c.queued_at.desc())
    .limit(_MOST_UNPARSED)
    .subquery()
)
_HOLDING = {
    column.name: select(*FILE_COLUMNS)
    .where(
        files.c.id.in_(
            union(
                select(table.c.file_id).where(
                    table.c.project_id == bindparam("project"), column == bindparam("value")
                ),
                select(_UNPARSED.c.file_id),
            )
        )
    )
    .order_by(files.c.updated_at.desc(), files.c.path_key)
    .limit(_MOST_UNPARSED + _MOST_NOTES)
    for table, column in ((observations, observations.c.statement), (standings, standings.c.block_id))
}

# A blob's bytes, by its checksum.
Read = Callable[[str], bytes]


class Placed(NamedTuple):
    file: File
    fact: Fact


def fact_id(file: File, block_id: str | None) -> str:
    return f"{file.permalink}#^{block_id}"


def notes_that_may_say(site: Site, statement: str) -> list[File]:
    return _holding(site, "statement", statement)


def notes_for(site: Site, identifier: str) -> list[File]:
    """Where the fact with this id, bare block id or citation may be."""
    if bare := _BARE_ID.fullmatch(identifier.strip()):
        return _holding(site, "block_id", bare[1])
    note, block_id = split_fact_id(identifier)
    if not (block_id or identifiers.CITED_LINES.search(identifier)):
        raise _not_a_fact(identifier)
    if file := targets.find(site, note):
        return [file]
    # Without a permalink of its own, a note that has moved has another.
    return _holding(site, "block_id", block_id) if block_id else []


def facts_of(read: Read, file: File) -> Iterator[Placed]:
    with suppress(NoteError):
        if is_note(file.path):
            yield from (Placed(file, fact) for fact in facts_in(decode(read(file.checksum)).text))


def find_fact(site: Site, read: Read, identifier: str) -> Placed:
    bare, cited = _BARE_ID.fullmatch(identifier.strip()), identifiers.CITED_LINES.search(identifier)
    block_id = bare[1] if bare else split_fact_id(identifier)[1]
    for file in notes_for(site, identifier):
        for placed in facts_of(read, file):
            fact = placed.fact.observation
            if fact.line == int(cited[1]) if cited else fact.block_id == block_id:
                return placed
    raise _not_a_fact(identifier) if bare else no_such_fact(identifier)


def require_fact(text: str, block_id: str, identifier: str) -> Fact:
    if fact := fact_with_id(text, block_id):
        return fact
    raise no_such_fact(identifier)


def no_such_fact(identifier: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"There is no fact {identifier[:200]!r}. Find its id with bm_search.")


def _not_a_fact(identifier: str) -> Refusal:
    return Refusal(
        Code.NOT_FOUND,
        f"{identifier[:200]!r} is no fact's id, which is like `notes/plan#^k3x9qa`. "
        "To supersede a whole note, write `- supersedes [[Old]]` in the new one.",
    )


def _holding(site: Site, column: str, value: str) -> list[File]:
    holding = site.project.reach.narrow(_HOLDING[column])
    return [
        File(*row) for row in site.connection.execute(holding, {"project": site.project.id, "value": value})
    ]
