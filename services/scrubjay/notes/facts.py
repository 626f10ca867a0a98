"""Finds a note's facts, and writes, rewrites or removes one. No other line changes."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from scrubjay.notes import edits
from scrubjay.notes.claims import Claims, claims_of_fact
from scrubjay.notes.days import Days
from scrubjay.notes.errors import NoteError
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import line_at, newline_of, start_of_line, start_of_next_line
from scrubjay.notes.observations import Observation, Parts, observation_of, parts_of
from scrubjay.notes.outline import Outline
from scrubjay.notes.seams import terminated
from scrubjay.notes.sections import sections_of

# `<note>#^<block id>`
FACT_ID = re.compile(r"(?:#|%23)(?:\^|%5[eE])([A-Za-z0-9-]+)(?=(?:\|[^\]]*)?\]\]\s*\Z|\s*\Z)")
_FACT_SECTIONS = ("observations", "facts")
_LAST_TAGS = re.compile(r"(?: #[^\s#\d][^\s#]*)+\Z")
_STOPS = re.compile(r"[,;:.!]+(?=\s|\Z)|[。！，；]")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Fact:
    """An observation, with or without a block id, and the characters that it takes after its bullet."""

    observation: Observation
    parts: Parts
    start: int
    end: int

    @property
    def claims(self) -> Claims:
        return claims_of_fact(self.observation)

    @property
    def periods(self) -> list[Days]:
        return self.parts.periods


def facts_in(text: str) -> list[Fact]:
    outline = Outline(text, read_head("note.md", text))
    split = ((item, parts) for item in outline.items if (parts := parts_of(outline.body, item)))
    found = [
        (item, parts, observation)
        for item, parts in split
        if (observation := observation_of(parts, outline.body.line_at(item.start)))
    ]
    offsets = outline.body.file_offsets(each for item, _, _ in found for each in (item.start, item.end))
    return [Fact(fact, parts, offsets[item.start], offsets[item.end]) for item, parts, fact in found]


def fact_with_id(text: str, block_id: str) -> Fact | None:
    """Of copies with one id the first is meant, as in Obsidian."""
    return next((fact for fact in facts_in(text) if fact.observation.block_id == block_id), None)


def split_fact_id(identifier: str) -> tuple[str, str]:
    """The note's identifier, and the block id if there is one."""
    found = FACT_ID.search(identifier)
    return (FACT_ID.sub("", identifier), found[1]) if found else (identifier, "")


def statement_of(fact: Observation) -> str:
    """A hash of what it says, whatever its case, spacing, stops, category and closing tags."""
    words = f"{_LAST_TAGS.sub('', ' '.join(fact.text.split()))} {fact.context or ''}"
    folded = _STOPS.sub(" ", unicodedata.normalize("NFKC", words).casefold().translate(_QUOTES))
    return hashlib.blake2b(" ".join(folded.split()).encode(), digest_size=12).hexdigest()


def lines_of(text: str, fact: Fact) -> tuple[int, int]:
    return fact.observation.line, line_at(text, fact.end)


def with_fact(text: str, parts: Parts, below: Fact | None = None) -> str:
    """Below that fact, or under an Observations or Facts heading, or else at the end."""
    if below and _stands_alone(text, below):
        end, newline = start_of_next_line(text, below.end), newline_of(text)
        bullet = text[start_of_line(text, below.start) : below.start].removeprefix("\ufeff")
        return _checked(f"{terminated(text[:end], newline)}{bullet}{parts}{newline}{text[end:]}", parts)
    titles = [each.title for each in sections_of(Outline(text, read_head("note.md", text)))]
    section = next((each for each in titles if each.lower() in _FACT_SECTIONS), None)
    return _checked(
        edits.append(text, f"- {parts}", section if titles.count(section or "") == 1 else None), parts
    )


def rewritten(text: str, fact: Fact, parts: Parts) -> str:
    return _checked(f"{text[: fact.start]}{parts}{text[fact.end :]}", parts)


def without_fact(text: str, fact: Fact) -> str:
    """What is nested under it stays."""
    start = start_of_line(text, fact.start)
    return text[: start + text.startswith("\ufeff", start)] + text[start_of_next_line(text, fact.end) :]


def with_periods(parts: Parts, periods: Sequence[Days]) -> Parts:
    """One for each of its `effective` and `valid` qualifiers. One that stays the same stays as typed."""
    waiting = list(periods)

    def qualifiers() -> Iterator[str]:
        for typed, time in zip(parts.qualifiers, parts.times, strict=True):
            days = waiting.pop(0) if time.is_lasting else time.days
            yield typed if days == time.days else f"@{time.kind}{days}"
        yield from (f"@effective{days}" for days in waiting if days != Days())

    return replace(parts, qualifiers=tuple(qualifiers()))


def with_fields(parts: Parts, fields: Mapping[str, object]) -> Parts:
    given = {name: str(value) for name, value in fields.items() if value is not None}
    return replace(parts, own_fields={**parts.own_fields, **given})


def _stands_alone(text: str, fact: Fact) -> bool:
    """Nothing is nested under it, which a new item would take over."""
    after = text[start_of_next_line(text, fact.end) :][:2000].lstrip("\r\n")
    bullet = text[start_of_line(text, fact.start) : fact.start]
    return len(after) - len(after.lstrip(" \t>")) <= len(bullet) - len(bullet.lstrip(" \t>"))


def _checked(text: str, parts: Parts) -> str:
    if not any(
        str(fact.parts) == str(parts) for fact in facts_in(text) if fact.parts.block_id == parts.block_id
    ):
        raise NoteError(
            "Written there, that would not be read as a fact. "
            "Close any code block or HTML comment that is open in the note or the text."
        )
    return text
