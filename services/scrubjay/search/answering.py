"""bm_search: chooses the notes that may answer, ranks what is in them, and cites a page of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import find_project, visible_projects
from scrubjay.catalog.values import page_of
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.settings import Settings
from scrubjay.search import by_name
from scrubjay.search.asking import Asking
from scrubjay.search.citing import Citer
from scrubjay.search.confidence import confidence
from scrubjay.search.entries import file_of
from scrubjay.search.freshness import Lag, wait_for_parse
from scrubjay.search.indexes import Indexes
from scrubjay.search.narrowing import Narrowed, narrow
from scrubjay.search.query import parse_query
from scrubjay.search.ranking import Found, Ranking
from scrubjay.search.results import as_items, as_lines, relations
from scrubjay.search.retrieval import Retrieval
from scrubjay.search.selection import Area, area_of
from scrubjay.search.snapshot import Snapshot
from scrubjay.search.tokens import tokenize
from scrubjay.search.trail import Trail

_NEEDS = {
    "text": {Stage.PARSE, Stage.LEXICAL},
    "semantic": {Stage.PARSE, Stage.EMBED, Stage.VECTORS},
    "hybrid": set(Stage),
}
_SECRET_IN_QUERY = "The query holds a secret. Secrets are not indexed, so it was left out."


@dataclass(frozen=True)
class Searcher:
    catalog: Catalog
    blobs: Blobs
    indexes: Indexes
    settings: Settings

    def search(self, request: pb.SearchRequest) -> pb.SearchResponse:
        trail, area = Trail(), self._area(request)
        lag = wait_for_parse(self.catalog, area.projects)
        trail.passed("wait for parse", len(lag.unindexed))
        with self.catalog.reading() as connection:
            response = self._answer(request, Snapshot(connection), area, lag, trail)
        trail.answered(request.mode, response)
        return response

    def _answer(
        self, request: pb.SearchRequest, catalog: Snapshot, area: Area, lag: Lag, trail: Trail
    ) -> pb.SearchResponse:
        # Before it is parsed, which would break a secret into words that no later check could recognise.
        asked = mask(request.query)
        warnings = [] if asked == request.query else [_SECRET_IN_QUERY]
        if warnings and not tokenize(asked):
            return pb.SearchResponse(
                fresh=True, confidence="none", warnings=warnings, project_ids=area.project_ids
            )
        retrieval = Retrieval(catalog, self.indexes, area, area.within(), lag.unindexed)
        narrowed = narrow(retrieval, area, request, parse_query(asked), warnings)
        trail.passed("filters", len(narrowed.files.ids))

        query, ranking = narrowed.query, None
        if request.items == "relations":
            results = relations(narrowed, request.strict)
        else:
            if request.mode in _NEEDS and query.text and narrowed.retrieval:
                asking = Asking(
                    narrowed.retrieval, area, trail, warnings, request.mode != "text", request.strict
                )
                ranking = Ranking(asking, query, request, narrowed.admits, bool(self.settings.reranker))
                query = replace(query, words=tuple(ranking.question.words))
            found = ranking or _unranked(catalog, area, narrowed, request)
            results = as_items(found, narrowed, query.words, request)
        citer = Citer(catalog, self.blobs, area)
        if request.HasField("lines"):
            results = as_lines(results, citer, query.words, request)

        best = list(islice(results, 1))
        shown, has_more = page_of(chain(best, results), request.page, request.page_size)
        response = pb.SearchResponse(
            results=citer.hits(shown, query.words, request), has_more=has_more, project_ids=area.project_ids
        )
        response.confidence = (
            "none" if not best else confidence(ranking.question, best[0].found.signals) if ranking else "high"
        )
        response.fresh = not lag.behind & _NEEDS.get(request.mode, {Stage.PARSE})
        response.warnings.extend(
            warnings + ([] if response.fresh else ["Indexing is incomplete, so some notes may be missing."])
        )
        trail.passed("cite", len(response.results))
        if request.explain:
            citations = citer.citations([each.name for stage in trail.stages for each in stage.best])
            for each in (each for stage in trail.stages for each in stage.best):
                each.name = citations.get(each.name, each.name)
            response.explain.extend(trail.stages)
        return response

    def _area(self, request: pb.SearchRequest) -> Area:
        with self.catalog.reading() as connection:
            named = [find_project(connection, request.scope, name) for name in request.projects]
            everything = visible_projects(connection, request.scope) if request.all_projects else []
            projects = list(dict.fromkeys(named + everything)) or [
                find_project(connection, request.scope, request.project, request.identifier)
            ]
            return area_of(connection, projects, request.path, self.settings.max_path_bytes)


def _unranked(
    catalog: Snapshot, area: Area, narrowed: Narrowed, request: pb.SearchRequest
) -> Iterator[Found]:
    query = narrowed.query
    with catalog.reading() as connection:
        if request.mode == "title" and (query.text or query.condition):
            scores = by_name.by_title(connection, area, query)
        elif request.mode == "permalink" and query.text:
            scores = by_name.by_permalink(connection, area, query.typed)
        else:
            scores = by_name.newest_first(connection, area) if narrowed.retrieval else {}
    chosen = [(file_id, score) for file_id, score in scores.items() if narrowed.files.has(file_id)]
    shown = None
    for found in by_name.passages_of(catalog, chosen):
        file_id = file_of(found.key)
        is_repeat = file_id == shown and (request.items == "notes" or request.HasField("lines"))
        if not is_repeat and narrowed.admits(file_id, found.start_line, found.end_line):
            shown = file_id
            yield found
