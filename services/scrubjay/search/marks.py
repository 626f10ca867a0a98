"""How a result stands today, as a reply shows it."""

from __future__ import annotations

from collections.abc import Mapping

from scrubjay.catalog.files import File
from scrubjay.notes.days import Days, today
from scrubjay.notes.masked import mask_names
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.standings import Standings


def marks_of(standings: Standings, files: Mapping[str, File]) -> dict[str, pb.Marks]:
    """Both by key. Only for those that have any."""
    now, successors, marks = Days.only(today()), standings.successors(files), {}
    for key in standings.marked(files):
        file, standing = files[key], standings.of(key)
        periods = [time.days for time in standing.lasting]
        days = next((each for each in periods if each.overlaps(now)), periods[-1] if periods else Days())
        marks[key] = pb.Marks(
            fact=_name_of(file, standing.fact.block_id) if standing.fact.block_id else None,
            standing=standing.state(now) if periods else None,
            holds_from=str(days.start) if days.start else None,
            holds_until=str(days.end) if days.end else None,
            superseded_by=_name_of(new.file, new.block_id) if (new := successors.get(key)) else None,
            source=standing.source,
            trust=standing.trust,
            confirmed=standing.fact.confirmed,
        )
    return marks


def _name_of(file: File, block_id: str) -> str:
    path, _, permalink = mask_names(file.path, file.title, file.permalink)
    return f"{permalink}#^{block_id}" if block_id else path
