"""Looks up what ranking wants to know of whole notes: their dates, titles and links."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from datetime import date

import numpy as np
from cachetools import TLRUCache, cached
from sqlalchemy import Connection, bindparam, func, select

from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import files, names, properties
from scrubjay.notes.days import today
from scrubjay.notes.names import Rank, name_key
from scrubjay.search.dates import agreement, named_period
from scrubjay.search.graph import Graph
from scrubjay.search.question import Floats, Question
from scrubjay.search.selection import Area
from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tokens import tokenize

_MOST_ANCHORS = 2
_MOST_LINKS = 30
# Counting so many passages takes milliseconds, and only the count's logarithm matters.
_KEPT_COUNT, _KEPT_SECONDS = 20_000, 60

_PASSAGE_COUNT = select(func.coalesce(func.sum(properties.c.passages), 0)).where(
    properties.c.project_id.in_(bindparam("project_ids", expanding=True))
)
_DAYS = (
    select(properties.c.day)
    .where(is_among(properties.c.project_id, "project_ids"), properties.c.day.is_not(None))
    .distinct()
)
_TITLED = (
    select(names.c.key, names.c.file_id)
    .where(
        is_among(names.c.project_id, "project_ids"),
        is_among(names.c.key, "keys"),
        (names.c.rank == Rank.TITLE.value) | (names.c.rank == Rank.ALIAS.value),
    )
    .limit(200)
)


@cached(
    TLRUCache(1000, lambda _key, count, now: now + (_KEPT_SECONDS if count >= _KEPT_COUNT else 0)),
    key=lambda _connection, area: (area.reach, *area.project_ids),
    lock=threading.Lock(),
)
def passage_count(connection: Connection, area: Area) -> int:
    """A large one may be a minute old."""
    count = _PASSAGE_COUNT
    if area.reach.folders:
        count = area.reach.narrow(count.join_from(properties, files, files.c.id == properties.c.file_id))
    return int(connection.execute(count, {"project_ids": area.project_ids}).scalar_one())


def date_agreement(connection: Connection, area: Area, text: str) -> dict[str, float]:
    period = named_period(text, today())
    if period is None:
        return {}
    days = connection.scalars(_DAYS, {"project_ids": area.project_ids})
    by_day = {day: agrees for day in days if (agrees := agreement(period, date.fromordinal(day)))}
    dated = select(files.c.id, properties.c.day).join(properties, properties.c.file_id == files.c.id)
    dated = dated.where(properties.c.project_id.in_(area.project_ids), area.check())
    rows = connection.execute(dated.where(properties.c.day.in_(by_day))) if by_day else ()
    return {file_id: by_day[day] for file_id, day in rows}


def named_notes(connection: Connection, area: Area, text: str) -> dict[str, list[str]]:
    """The notes whose title or alias is the whole text or up to four words of it, by that name."""
    pieces = [
        piece.strip("\"'“”‘’.,;:!?()").removesuffix("'s").removesuffix("’s") for piece in text.split()[:40]
    ]
    runs = {
        " ".join(pieces[start : start + length]) for start in range(len(pieces)) for length in range(1, 5)
    }
    keys = {name_key(run) for run in {text, *runs} if "\0" not in run}
    titled = (
        _TITLED.join(files, files.c.id == names.c.file_id).where(area.check())
        if area.covered.folders
        else _TITLED
    )
    named: dict[str, list[str]] = {}
    for key, file_id in connection.execute(titled, {"project_ids": area.project_ids, "keys": [*keys]}).all():
        named.setdefault(key, []).append(file_id)
    return named


def linked_words(
    connection: Connection, area: Area, question: Question, named: dict[str, list[str]]
) -> dict[str, Floats]:
    """For each note linked with one that the question names: which of the question's words that name is.

    "Who is on call for the team that owns Orders" is answered in a note that never says Orders.
    """
    anchors = {}
    for name, file_ids in named.items():
        tokens = f" {' '.join(token for token in tokenize(name) if token not in STOP_WORDS)} "
        covered = np.array([word.needle in tokens for word in question.words], np.float32)
        if len(file_ids) == 1 and 0 < covered.sum() < len(covered):
            anchors[file_ids[0]] = covered
    rarest = sorted(anchors, key=lambda file_id: (-float(anchors[file_id] @ question.idf), file_id))[
        :_MOST_ANCHORS
    ]
    linked: dict[str, Floats] = {}
    for anchor in files_with_ids(connection, rarest).values():
        for other in _neighbours(Graph(connection, area.reach, _MOST_LINKS), anchor):
            linked[other] = np.maximum(linked.get(other, 0), anchors[anchor.id])
    return linked


def _neighbours(graph: Graph, file: File) -> Iterable[str]:
    return {edge.other.id for incoming in (False, True) for edge in graph.edges(file, incoming) if edge.other}
