"""Finds notes without reading them: by title, by permalink, or simply newest first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from sqlalchemy import ColumnElement, Connection, select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.scope import URL_SCHEME
from scrubjay.catalog.tables import files, names, passages
from scrubjay.notes.names import Rank, name_key
from scrubjay.search.conditions import FileSet, meeting
from scrubjay.search.query import Group, Query, Tag
from scrubjay.search.ranking import Found
from scrubjay.search.selection import NEWEST_FIRST, Area, tagged
from scrubjay.search.tokens import haystack
from scrubjay.search.words import Word

_FIRST_PAGE = 200
_FEW_FILES = 2000
_PASSAGES = (
    select(passages.c.file_id, passages.c.key, passages.c.start_line, passages.c.end_line)
    .where(is_among(passages.c.file_id, "file_ids"))
    .order_by(passages.c.position)
)


def by_title(connection: Connection, area: Area, query: Query) -> dict[str, float]:
    """Notes whose title or alias holds every word, or meets the condition. A fuller match is better."""
    typed, scores = haystack(query.text), dict[str, float]()
    every = ((file_id, haystack(key)) for file_id, key in _names(connection, area, Rank.TITLE, Rank.ALIAS))
    # A condition, such as NOT, can be met by a title that has none of the words.
    titles = [
        (file_id, title)
        for file_id, title in every
        if query.condition or title == typed or any(word.needle in title for word in query.words)
    ]

    def holding(leaf: Word | Tag) -> frozenset[str]:
        if isinstance(leaf, Tag):
            return tagged(connection, area, leaf.name)
        return frozenset(file_id for file_id, title in titles if leaf.needle in title)

    parts = [query.condition] if query.condition else []
    matching = meeting(Group(True, (*parts, *(() if query.has_operators else query.words))), holding)
    for file_id, title in titles:
        if matching.has(file_id) and (query.words or query.condition or title == typed):
            share = sum(word.needle in title for word in query.words) / (len(title.split()) + 1)
            scores[file_id] = max(scores.get(file_id, 0), 1.0 if title == typed else min(share, 0.99))
    return _best_first(scores)


def by_permalink(connection: Connection, area: Area, text: str) -> dict[str, float]:
    """A glob, or a permalink with whatever lies beneath it."""
    typed = name_key(text.strip().removeprefix(URL_SCHEME))
    pattern = (
        typed.replace("[", "[[]") if {"*", "?"} & set(typed) else f"{typed.replace('[', '[[]').rstrip('/')}/*"
    )
    scores: dict[str, float] = {}
    for file_id, key in _names(connection, area, Rank.PERMALINK):
        if key == typed or fnmatchcase(key, pattern):
            scores[file_id] = max(scores.get(file_id, 0), 1.0 if key == typed else 0.5)
    return _best_first(scores)


def newest_first(connection: Connection, wanted: ColumnElement[bool], chosen: FileSet) -> Iterator[str]:
    """File ids, in pages that grow, since most callers want only the first few."""
    newest = select(files.c.id).where(wanted).order_by(*NEWEST_FIRST)
    if not chosen.inverted and len(chosen.ids) <= _FEW_FILES:
        newest = newest.where(files.c.id.in_(chosen.ids))
    start, size = 0, _FIRST_PAGE
    while page := connection.scalars(newest.offset(start).limit(size)).all():
        yield from page
        if len(page) < size:
            return
        start, size = start + size, size * 8


def passages_of(connection: Connection, scores: Mapping[str, float]) -> Iterator[Found]:
    """Each of these notes' passages, in document order."""
    by_file: dict[str, list[Found]] = {file_id: [] for file_id in scores}
    for file_id, key, start_line, end_line in connection.execute(_PASSAGES, {"file_ids": [*by_file]}):
        by_file[file_id].append(Found(key, start_line, end_line, scores[file_id]))
    return (found for in_file in by_file.values() for found in in_file)


def _names(connection: Connection, area: Area, *ranks: Rank) -> Iterator[tuple[str, str]]:
    named = select(files.c.id, names.c.key).join(names, names.c.file_id == files.c.id)
    named = named.where(area.clause(), names.c.rank.in_([rank.value for rank in ranks]))
    yield from connection.execute(named.order_by(files.c.path_key, files.c.id))


def _best_first(scores: dict[str, float]) -> dict[str, float]:
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
