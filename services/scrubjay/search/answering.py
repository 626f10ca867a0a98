"""bm_search: chooses the notes that may answer, ranks what is in them, and cites a page of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from scrubjay.catalog.values import batches, page_of
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search import by_name
from scrubjay.search.confidence import confidence
from scrubjay.search.entries import file_of
from scrubjay.search.inquiry import Inquiry, Sources
from scrubjay.search.narrowing import Narrowed
from scrubjay.search.ranking import Found
from scrubjay.search.results import as_items, as_lines, relations


def search(sources: Sources, request: pb.SearchRequest) -> pb.SearchResponse:
    with sources.inquiry(request) as inquiry:
        narrowed = inquiry.narrow(only_dated=True)
        response = _answer(inquiry, narrowed) if narrowed else inquiry.response([], "none")
    inquiry.trail.answered(request.mode, response)
    return response


def _answer(inquiry: Inquiry, narrowed: Narrowed) -> pb.SearchResponse:
    request, citer, trail = inquiry.request, inquiry.citer, inquiry.trail
    ranking = None if request.items == "relations" else inquiry.rank(narrowed)
    words = ranking.question.words if ranking else narrowed.query.words
    if request.items == "relations":
        results = relations(narrowed, request.strict)
    else:
        found = inquiry.with_images(ranking, narrowed) if ranking else _unranked(inquiry, narrowed)
        results = as_items(found, narrowed, words, request)
    if request.HasField("lines"):
        results = as_lines(results, citer, words, request)

    best = list(islice(results, 1))
    shown, has_more = page_of(chain(best, results), request.page, request.page_size)
    label = "none" if not best else confidence(ranking.question, best[0].found) if ranking else "high"
    response = inquiry.response(list(citer.hits(shown, words, request)), label)
    response.has_more = has_more
    if request.explain:
        citations = citer.citations([each.name for stage in trail.stages for each in stage.best])
        for each in (each for stage in trail.stages for each in stage.best):
            each.name = citations.get(each.name, each.name)
        response.explain.extend(trail.stages)
    return response


def _unranked(inquiry: Inquiry, narrowed: Narrowed) -> Iterator[Found]:
    request, shown = inquiry.request, None
    chosen = (each for each in _scored_files(inquiry, narrowed) if narrowed.files.has(each[0]))
    for scores in map(dict, batches(chosen, 20)):
        if narrowed.items:
            narrowed.items.load(scores)
        for found in by_name.passages_of(inquiry.connection, scores):
            file_id = file_of(found.key)
            is_repeat = file_id == shown and (request.items == "notes" or request.HasField("lines"))
            if not is_repeat and narrowed.admits(file_id, found.start_line, found.end_line):
                shown = file_id
                yield found


def _scored_files(inquiry: Inquiry, narrowed: Narrowed) -> Iterable[tuple[str, float]]:
    mode, query, area, connection = inquiry.request.mode, narrowed.query, inquiry.area, inquiry.connection
    if mode == "title" and (query.text or query.condition):
        return _outdated_last(inquiry, by_name.by_title(connection, area, query)).items()
    if mode == "permalink" and query.text:
        return by_name.by_permalink(connection, area, query.typed).items()
    if not narrowed.retrieval:
        return ()
    wanted = narrowed.items.clause() if narrowed.items else area.clause()
    return ((file_id, 0.0) for file_id in by_name.newest_first(connection, wanted, narrowed.files))


def _outdated_last(inquiry: Inquiry, scores: dict[str, float]) -> dict[str, float]:
    standings = inquiry.standings
    standings.load(scores)
    current = {
        key: score for key, score in scores.items() if standings.of(key).state(inquiry.days) == "current"
    }
    ceiling = min(current.values(), default=1)
    return current | {key: min(score, ceiling) for key, score in scores.items() if key not in current}
