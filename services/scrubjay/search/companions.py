"""What helps to read a passage: its lead-in or what it introduces, and facts of the notes it links to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sqlalchemy import bindparam, select

from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import observations, passages
from scrubjay.notes.link_syntax import LINKS_TO
from scrubjay.search.entries import file_of
from scrubjay.search.graph import Graph
from scrubjay.search.inquiry import Inquiry
from scrubjay.search.narrowing import Narrowed
from scrubjay.search.question import Question
from scrubjay.search.tokens import haystack

_MOST_LINKS = 100
_MOST_NOTES = 3
_OF_A_NOTE = 2
_MOST_FACTS_READ = 100
# These lead to a note's other versions, which ranking has dealt with.
_NOT_FOLLOWED = ("supersede",)


class Passage(NamedTuple):
    key: str
    position: int
    start_line: int
    end_line: int
    section: str
    text: str
    indexed_text: str
    label_length: int

    @property
    def plain(self) -> str:
        return self.indexed_text[self.label_length :]


_PASSAGES = select(*(passages.c[name] for name in Passage._fields))
_WITH_KEYS = _PASSAGES.where(is_among(passages.c.key, "keys"))
_OF_FILE = _PASSAGES.where(passages.c.file_id == bindparam("file_id")).order_by(passages.c.position)
_BESIDE = _OF_FILE.where(passages.c.position.in_([bindparam("before"), bindparam("after")]))
_FACTS = _OF_FILE.join(
    observations,
    (observations.c.file_id == passages.c.file_id) & (observations.c.line == passages.c.start_line),
).limit(_MOST_FACTS_READ)


@dataclass(frozen=True)
class Companions:
    """They pass the question's filters, and hold at the time that it is about."""

    inquiry: Inquiry
    narrowed: Narrowed
    question: Question

    def passages(self, keys: Sequence[str]) -> dict[str, Passage]:
        rows = self.inquiry.connection.execute(_WITH_KEYS, {"keys": keys})
        return {row.key: Passage(*row) for row in rows}

    def neighbours(self, passage: Passage) -> Iterator[Passage]:
        """A line that ends in a colon or a question mark belongs with what follows it."""
        place = {"before": passage.position - 1, "after": passage.position + 1}
        rows = self.inquiry.connection.execute(_BESIDE, place | {"file_id": file_of(passage.key)})
        for other in (Passage(*row) for row in rows.all()):
            first = min(passage, other, key=lambda each: each.position)
            # A reply is mostly clear without its question, but a list is not without its lead-in.
            leads = ":：?？" if first is passage else ":："
            if other.section == passage.section and first.plain.endswith(tuple(leads)) and self._suits(other):
                yield other

    def linked_facts(self, passage: Passage) -> Iterator[Passage]:
        """Through the links in it, then its note's typed relations."""
        connection, area = self.inquiry.connection, self.inquiry.area
        [file] = files_with_ids(connection, [file_of(passage.key)]).values()
        edges = Graph(connection, area.reach, _MOST_LINKS).edges(file, incoming=False)
        inside = [edge for edge in edges if passage.start_line <= edge.line <= passage.end_line]
        notes = dict.fromkeys(
            edge.other
            for edge in [*inside, *(edge for edge in edges if edge.type != LINKS_TO)]
            if edge.other and edge.other != file and not edge.type.lower().startswith(_NOT_FOLLOWED)
        )
        for note in islice((each for each in notes if area.covered.has(each.path_key)), _MOST_NOTES):
            yield from self._best_facts(note)

    def _best_facts(self, note: File) -> list[Passage]:
        rows = self.inquiry.connection.execute(_FACTS, {"file_id": note.id})
        facts = [Passage(*row) for row in rows]
        self.inquiry.standings.load([fact.key for fact in facts])
        return sorted(filter(self._suits, facts), key=lambda fact: -self._share(fact))[:_OF_A_NOTE]

    def _share(self, passage: Passage) -> float:
        tokens = haystack(passage.plain)
        held = zip(self.question.words, self.question.shares.tolist(), strict=True)
        return sum(share for word, share in held if word.needle in tokens)

    def _suits(self, passage: Passage) -> bool:
        return (
            self.narrowed.admits(file_of(passage.key), passage.start_line, passage.end_line)
            and self.inquiry.standings.of(passage.key).state(self.inquiry.days) == "current"
        )
