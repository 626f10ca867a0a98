"""The facts that a new one may contradict. They are only ever shown: the caller decides."""

from __future__ import annotations

from itertools import islice

from sqlalchemy import select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import files, observations, passages
from scrubjay.notes.fact_changes import read_statement
from scrubjay.notes.secrets import mask
from scrubjay.notes.times import range_named
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.citing import Result
from scrubjay.search.inquiry import Sources
from scrubjay.search.wording import Wording, wording_of

_LOOKED_AT = 50
_MOST = 5
_SAME_WORDS = 0.6
_SAME_MEANING = 0.55

_FACTS = (
    select(passages.c.key, observations.c.text, files.c.title)
    .join(
        observations,
        (observations.c.file_id == passages.c.file_id) & (observations.c.line == passages.c.start_line),
    )
    .join(files, files.c.id == passages.c.file_id)
    .where(is_among(passages.c.key, "keys"))
)


def conflicts(sources: Sources, request: pb.ConflictsRequest) -> pb.ConflictsResponse:
    text = read_statement(request.text, None)[0].observation.text
    said, days = wording_of(_untagged(text)), range_named(request.days, "days")
    # Operators and quotes in a fact are just words.
    query = _untagged(mask(text)).lower().translate(str.maketrans('"“”*:', "     "))
    search = pb.SearchRequest(
        scope=request.scope, project=request.project, query=query, mode="hybrid", items="passages"
    )
    with sources.inquiry(search) as inquiry:
        narrowed = inquiry.narrow(only_dated=False)
        ranked = list(islice((narrowed and inquiry.rank(narrowed)) or (), _LOOKED_AT))
        rows = inquiry.connection.execute(_FACTS, {"keys": [each.key for each in ranked]})
        facts = {key: (wording_of(_untagged(text)), wording_of(title)) for key, text, title in rows}
        likely = [
            Result(found)
            for found in ranked
            if found.key in facts
            and (standing := inquiry.standings.of(found.key)).fact.block_id != request.block_id
            and standing.state(days) == "current"
            and _may_conflict(said, *facts[found.key], found.signals.get("tokens", 0))
        ]
        return pb.ConflictsResponse(results=inquiry.citer.hits(likely[:_MOST], (), search))


def _may_conflict(new: Wording, old: Wording, title: Wording, likeness: float) -> bool:
    """Most words are shared, or the two are about one subject and mean much the same."""
    # A fact need not repeat what its note is about.
    theirs_in_order = [
        *(stem for stem in title.stems if stem in new.stems and stem not in old.stems),
        *old.stems,
    ]
    ours, theirs = set(new.stems).difference(new.numbers), set(theirs_in_order).difference(old.numbers)
    if not (shared := ours & theirs):
        return False
    if ours == theirs or len(shared) >= max(2, _SAME_WORDS * min(len(ours), len(theirs))):
        return True
    return new.stems[0] in theirs and theirs_in_order[0] in ours and likeness >= _SAME_MEANING


def _untagged(text: str) -> str:
    return " ".join(word for word in text.split() if not word.startswith("#")) or text
