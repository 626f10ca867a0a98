"""Writes FTS5 queries. In a large index it avoids the two forms whose cost follows the index's size.

FTS5 gathers every match of a prefix before it gives the first, but reads whole tokens only as far as asked.
And to apply a scope, it steps through every entry in it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from scrubjay.search.entries import Within
from scrubjay.search.tokens import Term

# FTS5 steps through every branch of an OR for each match.
MOST_BRANCHES = 32

_LARGE = 20_000
# The tokens that start with a prefix, by one seek for each.
_TOKENS = """
    WITH RECURSIVE found (token) AS (
        SELECT (SELECT term FROM tokens WHERE term >= :prefix LIMIT 1)
        UNION ALL
        SELECT (SELECT term FROM tokens WHERE term >= token || '!' LIMIT 1)
        FROM found WHERE substr(token, 1, length(:prefix)) = :prefix
        LIMIT :most
    )
    SELECT group_concat(token, ' ') FROM found WHERE substr(token, 1, length(:prefix)) = :prefix
"""


class Expressions:
    """For one snapshot of the index."""

    def __init__(self, db: Connection, within: Within) -> None:
        self._db = db
        self._clauses: dict[Term, str] = {}
        [total] = db.execute("SELECT total(entries) FROM sizes").fetchone()
        self._is_large = total > _LARGE
        places = [f"_{within.workspace_id}{place}" for place in within.places]
        self._place = any_of(places)
        self._others = self._few_others(places, total) if self._is_large else None

    def all_of(self, terms: Sequence[Term], *more: str) -> str:
        clauses = [*map(self._clause, terms), *more]
        if self._others is None or not clauses:
            return " AND ".join([*clauses, self._place])
        wanted = " AND ".join(clauses)
        return f"({wanted}) NOT {any_of(self._others)}" if self._others else wanted

    def _few_others(self, places: Sequence[str], total: float) -> list[str] | None:
        """The projects outside the scope, when it is less work to leave those out."""
        sizes = dict(self._db.execute("SELECT root, entries FROM sizes WHERE entries > 0").fetchall())
        others = sorted(sizes.keys() - set(places))
        are_few = len(others) <= MOST_BRANCHES and sum(map(sizes.__getitem__, others)) < total / 2
        # A folder in the scope is no root, so its project is among the others.
        return others if are_few and sizes.keys() >= set(places) else None

    def _clause(self, term: Term) -> str:
        if term not in self._clauses:
            self._clauses[term] = self._prefix(term.text) if term.matches_longer else f'"{term.text}"'
        return self._clauses[term]

    def _prefix(self, text: str) -> str:
        if self._is_large:
            [found] = self._db.execute(_TOKENS, {"prefix": text, "most": MOST_BRANCHES + 1}).fetchone()
            if len(tokens := (found or text).split(" ")) <= MOST_BRANCHES:
                return any_of(tokens)
        return f'"{text}"*'


def any_of(tokens: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{token}"' for token in tokens) + ")"
