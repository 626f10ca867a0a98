"""Weighs how passages stand, and keeps what is superseded below what took its place."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from sqlalchemy import Connection, select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import files, passages
from scrubjay.notes.days import Days
from scrubjay.search.entries import file_of
from scrubjay.search.question import Floats
from scrubjay.search.second_stage import Signals
from scrubjay.search.selection import Area
from scrubjay.search.standing import Standing
from scrubjay.search.standings import Standings
from scrubjay.search.weights import STANDING

_BY_SOURCE = {"user": 1.0, "external": -1.0}
_SHORT_CHAIN, _LONGEST_CHAIN = 5, 10_000
_OF_A_NOTE = 3
# Enough to show in a rounded score.
_ABOVE = 0.001

_PASSAGES = (
    select(passages.c.key)
    .join(files, files.c.id == passages.c.file_id)
    .where(
        is_among(passages.c.key, "keys")
        | (is_among(passages.c.file_id, "file_ids") & (passages.c.position == 0))
    )
)


@dataclass(frozen=True)
class Succession:
    standings: Standings
    # The days that the question is about.
    asked: Days
    # What directly follows each key that has been looked at, or nothing.
    _next: dict[str, str] = field(default_factory=dict)

    def chains(self, keys: Collection[str]) -> dict[str, str]:
        """For each that is superseded: the next of them in its chain, or else the chain's end.

        A whole note's key is its id.
        """
        self._follow(self.standings.marked(keys))
        if not self._next:
            return {}
        stops, following = {*keys, *map(file_of, keys)}, {}
        for old in stops:
            new, passed = self._next.get(old), set[str]()
            while new and new not in stops and new not in passed and self._next.get(new):
                passed.add(new)
                new = self._next[new]
            if new:
                following[old] = new
        return following

    def _follow(self, keys: Collection[str]) -> None:
        for step in range(_LONGEST_CHAIN):
            if not (keys := {key for key in keys if key not in self._next}):
                return
            marked = self.standings.marked(keys)
            gone = [key for key in marked if self.standings.of(key).state(self.asked) == "superseded"]
            found = self.standings.successors(gone)
            self._next.update(dict.fromkeys(keys, ""))
            for old, new in found.items():
                self._next[old] = new.key or new.file.id
                if step >= _SHORT_CHAIN and new.key:
                    self.standings.load_facts_of(new.file)
            keys = [self._next[old] for old in found]

    def signals(self, keys: Sequence[str]) -> Signals:
        """None at all where no passage says anything of itself."""
        if not self.standings.marked(keys):
            return {}
        columns = zip(*(self._values(self.standings.of(key)) for key in keys), strict=True)
        return {name: np.array(column, np.float32) for name, column in zip(STANDING, columns, strict=True)}

    def _values(self, standing: Standing) -> tuple[float, ...]:
        return (
            standing.state(self.asked) != "current",
            0 if standing.trust is None else 2 * standing.trust - 1,
            _BY_SOURCE.get(standing.source or "", 0),
            min(1, math.log(standing.fact.confirmed or 1, 8)),
        )


def successor_passages(
    connection: Connection, following: Mapping[str, str], shortlist: Collection[str], area: Area
) -> list[str]:
    """For a whole note, those that the query found, or else its first. All lie in the area."""
    keys, unfound = [], []
    for successor in dict.fromkeys(following.values()):
        if successor != file_of(successor):
            keys.append(successor)
        elif best := list(islice((key for key in shortlist if key.startswith(successor)), _OF_A_NOTE)):
            keys += best
        else:
            unfound.append(successor)
    if not (keys or unfound):
        return []
    return list(connection.scalars(_PASSAGES.where(area.clause()), {"keys": keys, "file_ids": unfound}))


def lift(
    scores: Floats, keys: Sequence[str], following: Mapping[str, str], signals: Signals
) -> dict[int, int]:
    """Gives a successor the score that its predecessor would have had. Returns, by row, whose it got."""
    if not following:
        return {}
    outdated, rows = signals["outdated"], dict[str, list[int]]()
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
        rows.setdefault(file_of(key), []).append(row)
    heir_of: dict[int, int] = {}
    for old in sorted(following.keys() & rows.keys(), key=lambda key: (-scores[rows[key]].max(), key)):
        first = below = max(rows[old], key=lambda row: scores[row])
        link, seen = old, {old}
        while (link := following.get(link, "")) in rows and link not in seen:
            seen.add(link)
            best = max(rows[link], key=lambda row: scores[row])
            forgiven = -STANDING["outdated"] * max(0, outdated[below] - outdated[best])
            if (rise := scores[below] + forgiven + _ABOVE - scores[best]) > 0:
                scores[best] += rise
                heir_of[best] = first
            below = best
    return heir_of
