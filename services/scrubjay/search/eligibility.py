"""The filters that a fact can pass or fail apart from its note: those on time and on properties."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from scrubjay.notes.days import Days
from scrubjay.notes.times import LASTING_KINDS, days_named, range_named
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.entries import file_of
from scrubjay.search.property_filter import compile_filters
from scrubjay.search.selection import Area, with_properties
from scrubjay.search.standings import Standings

_OF_FACTS = re.compile('"(?:source|trust)":')


@dataclass(frozen=True)
class Verdicts:
    """The facts that have a standing, by file id and line. Any other passage fares as its note does."""

    notes: frozenset[str]
    facts: Mapping[tuple[str, int], bool]

    @property
    def file_ids(self) -> frozenset[str]:
        return self.notes.union(file_id for (file_id, _), passes in self.facts.items() if passes)

    def admits(self, file_id: str, line: int) -> bool:
        return self.facts.get((file_id, line), file_id in self.notes)


def days_asked(request: pb.SearchRequest) -> Days | None:
    if request.valid_at:
        return days_named(request.valid_at, "valid_at")
    return range_named(request.valid_overlaps, "valid_overlaps") if request.valid_overlaps else None


def judged(
    connection: Connection, area: Area, standings: Standings, request: pb.SearchRequest, only_dated: bool
) -> list[Verdicts]:
    """With `only_dated`, asking for a time leaves out what names none."""
    verdicts = []
    asked, filters = days_asked(request), json.loads(request.filters or "{}")
    if request.time_kind or (asked and only_dated):
        verdicts.append(_by_time(standings, asked, request.time_kind))
    # `selected` applies a filter on the type, without reading any note's properties.
    if filters.keys() - {"type"}:
        verdicts.append(_by_properties(with_properties(connection, area, request), standings, filters))
    return verdicts


def _by_time(standings: Standings, asked: Days | None, kind: str) -> Verdicts:
    """`effective` and `valid` say the same, so either finds both."""
    passes = {
        (file_of(key), line): any(
            (kind in ("", time.kind) or (time.is_lasting and kind in LASTING_KINDS))
            and (asked is None or time.days.overlaps(asked))
            for time in standings.of(key).times
        )
        for key, line in standings.everything()
    }
    return Verdicts(frozenset(file_id for (file_id, line), yes in passes.items() if yes and not line), passes)


def _by_properties(
    described: Iterable[tuple[str, dict[str, Any]]], standings: Standings, filters: Any
) -> Verdicts:
    """A fact's own source and trust stand in for its note's."""
    passes = compile_filters(filters)
    own: dict[str, dict[int, dict[str, Any]]] = {}
    for key, line in standings.everything() if _OF_FACTS.search(json.dumps(filters)) else ():
        fact = standings.of(key).fact
        claims = {"source": fact.source, "trust": fact.trust}
        if line:
            own.setdefault(file_of(key), {})[line] = {
                n: value for n, value in claims.items() if value is not None
            }
    notes, facts = set[str](), dict[tuple[str, int], bool]()
    for file_id, properties in described:
        if passes(properties):
            notes.add(file_id)
        facts |= {
            (file_id, line): passes(properties | claims) for line, claims in own.get(file_id, {}).items()
        }
    return Verdicts(frozenset(notes), facts)
