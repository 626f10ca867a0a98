"""Notes that share most of their text, and a summary of each cluster in its own sentences."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection

from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project
from scrubjay.rpc.v1 import tidying_pb2 as pb
from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tidying.minhash import Hashes, clusters, jaccard
from scrubjay.search.tidying.texts import PLAIN, texts_of
from scrubjay.search.tokens import tokenize

MOST_MEMBERS = 20
_ALIKE = 0.55
# Stubs, such as `TODO` or a bare title, are alike without being copies.
_FEWEST_SHINGLES = 4
_SUMMARY_SENTENCES = 2
_LONGEST_SENTENCE = 200
_STOPS = ".!?。！？"
# After a long line, a break is more likely wrapped prose than the end of a list item.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|(?<![^\n]{60})\n")

Words = tuple[str, ...]


def duplicate_notes(notes: Iterable[File], shingles: Mapping[str, Hashes]) -> list[list[File]]:
    """The largest clusters first, and in each the longest note first."""
    long_enough = (note for note in notes if len(shingles.get(note.id, ())) >= _FEWEST_SHINGLES)
    # Of two copies, `Plan.md` comes before `Plan 1.md`.
    ordered = sorted(long_enough, key=lambda note: (-len(shingles[note.id]), len(note.path)))
    sets = [shingles[note.id] for note in ordered]
    found = clusters(sets, lambda one, other: jaccard(sets[one], sets[other]) >= _ALIKE)
    return sorted(([ordered[index] for index in each] for each in found), key=len, reverse=True)


def describe(
    connection: Connection, project: Project, cluster: list[File], shingles: Mapping[str, Hashes]
) -> pb.NoteCluster:
    shown = cluster[:MOST_MEMBERS]
    sentences = {
        file_id: _sentences(texts) for file_id, texts in texts_of(connection, [n.id for n in shown], PLAIN)
    }
    notes_with = Counter(words for each in sentences.values() for words in each)
    described = pb.NoteCluster(size=len(cluster), summary=_summary(sentences[shown[0].id], notes_with))
    for note in shown:
        own = (sentence for words, sentence in sentences[note.id].items() if notes_with[words] == 1)
        described.notes.add(
            note=note.keys(project),
            similarity=round(jaccard(shingles[shown[0].id], shingles[note.id]), 2),
            only_here=shortened(max(own, key=len, default="")),
        )
    return described


def shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_SENTENCE else f"{line[: _LONGEST_SENTENCE - 1]}…"


def _sentences(texts: list[str]) -> dict[Words, str]:
    pieces = (piece for text in texts for piece in _SENTENCE_END.split(text))
    return {words: piece for piece in pieces if (words := tuple(tokenize(piece)))}


def _summary(sentences: Mapping[Words, str], notes_with: Counter[Words]) -> list[str]:
    """Of the sentences that most of the notes have, whole ones that hold their most frequent words."""
    uses = Counter(word for words in sentences for word in words if word not in STOP_WORDS)
    chosen: list[Words] = []

    def worth(words: Words) -> tuple[int, bool, float]:
        weight = sum(math.log1p(uses[word]) for word in dict.fromkeys(words)) / (len(words) + 10)
        return notes_with[words], sentences[words][-1] in _STOPS, weight

    for _ in range(min(_SUMMARY_SENTENCES, len(sentences))):
        chosen.append(max((words for words in sentences if words not in chosen), key=worth))
        # The next sentence should add something.
        for word in chosen[-1]:
            uses[word] = 0
    return [shortened(sentence) for words, sentence in sentences.items() if words in chosen]
