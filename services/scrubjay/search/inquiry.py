"""One question in one snapshot of the catalog: what search, recall and the check for conflicts share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import find_project, visible_projects
from scrubjay.notes.days import Days, today
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.bus import Bus
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.events import hurry
from scrubjay.runtime.settings import Settings
from scrubjay.search.asking import Asking
from scrubjay.search.by_sight import merged, nearest_images
from scrubjay.search.citing import Citer
from scrubjay.search.eligibility import days_asked, judged
from scrubjay.search.freshness import View, after_parse
from scrubjay.search.indexes import Indexes
from scrubjay.search.narrowing import Narrowed, narrow
from scrubjay.search.query import parse_query
from scrubjay.search.ranking import Found, Ranking
from scrubjay.search.retrieval import Retrieval
from scrubjay.search.selection import Area, area_of
from scrubjay.search.standings import Standings
from scrubjay.search.succession import Succession
from scrubjay.search.tokens import tokenize
from scrubjay.search.trail import Trail

_NEEDS = {
    "text": {Stage.EXTRACT, Stage.PARSE, Stage.LEXICAL},
    "semantic": {Stage.EXTRACT, Stage.PARSE, Stage.EMBED, Stage.VECTORS},
    "hybrid": set(Stage),
}
_SECRET_IN_QUERY = "The query holds a secret. Secrets are not indexed, so it was left out."


@dataclass(frozen=True)
class Sources:
    catalog: Catalog
    blobs: Blobs
    indexes: Indexes
    settings: Settings
    bus: Bus

    @contextmanager
    def inquiry(self, request: pb.SearchRequest, settled: bool = False) -> Iterator[Inquiry]:
        trail = Trail(request.explain)
        hurry_all = partial(hurry, self.bus, Stage.EMBED, Stage.LEXICAL, Stage.VECTORS) if settled else None
        with after_parse(self.catalog, partial(self._area, request), hurry_all) as view:
            trail.passed("wait for parse", len(view.unindexed))
            if view.unindexed and Stage.EMBED in view.behind & _NEEDS.get(request.mode, set()):
                hurry(self.bus, Stage.EMBED)
            yield Inquiry(self, request, view, trail)

    def _area(self, request: pb.SearchRequest, connection: Connection) -> Area:
        named = [find_project(connection, request.scope, name) for name in request.projects]
        everything = visible_projects(connection, request.scope) if request.all_projects else []
        projects = list(dict.fromkeys(named + everything)) or [
            find_project(connection, request.scope, request.project, request.identifier)
        ]
        return area_of(connection, projects, request.path, self.settings.max_path_bytes)


class Inquiry:
    """Were each step to read afresh, a busy note's passage could be replaced between ranking and citing."""

    def __init__(self, sources: Sources, request: pb.SearchRequest, view: View, trail: Trail) -> None:
        self.request, self.connection, self.area, self.trail = request, view.connection, view.area, trail
        self._sources, self._view = sources, view
        self.warnings: list[str] = []
        self.days = days_asked(request) or Days.only(today())
        self.standings = Standings(view.connection, view.area)
        self.citer = Citer(view.connection, sources.blobs, view.area, self.standings)

    def narrow(self, only_dated: bool) -> Narrowed | None:
        """None when the query is nothing but a secret."""
        # Before it is parsed, which would break a secret into words that no later check could recognise.
        asked = mask(self.request.query)
        if asked != self.request.query:
            self.warnings.append(_SECRET_IN_QUERY)
            if not tokenize(asked):
                return None
        area = self.area
        retrieval = Retrieval(
            self.connection, self._sources.indexes, area, area.within(), self._view.unindexed
        )
        verdicts = judged(self.connection, area, self.standings, self.request, only_dated)
        narrowed = narrow(retrieval, self.request, parse_query(asked), verdicts, self.warnings)
        self.trail.passed("filters", len(narrowed.files.ids))
        return narrowed

    def rank(self, narrowed: Narrowed) -> Ranking | None:
        """None when there is nothing to rank by, or nothing to rank."""
        request = self.request
        if not (request.mode in _NEEDS and narrowed.query.text and narrowed.retrieval):
            return None
        asking = Asking(
            narrowed.retrieval, self.area, self.trail, self.warnings, request.mode != "text", request.strict
        )
        succession, rerank = Succession(self.standings, self.days), bool(self._sources.settings.reranker)
        return Ranking(asking, narrowed.query, request, narrowed.admits, succession, rerank)

    def with_images(self, ranking: Ranking, narrowed: Narrowed) -> Iterable[Found]:
        """The ranking itself, unless an image model is set and the search is for passages by meaning."""
        request, settings, retrieval = self.request, self._sources.settings, narrowed.retrieval
        is_exact = request.mode == "text" or request.strict or request.HasField("lines") or narrowed.items
        if not (settings.image_model and retrieval) or is_exact:
            return ranking
        floor = max(settings.image_min_similarity, request.min_similarity or -1)
        try:
            images = nearest_images(retrieval, narrowed, ranking.question.text, floor)
        except Unavailable as error:
            self.warnings.append(f"Images were searched by their text only. {error}")
            return ranking
        self.trail.passed("images", len(images), {each.key: each.score for each in images})
        if not images:
            return ranking
        return merged(
            retrieval, ranking, images, lambda key: self.standings.of(key).state(self.days) == "current"
        )

    def response(self, hits: list[pb.Hit], confidence: str) -> pb.SearchResponse:
        fresh = not self._view.behind & _NEEDS.get(self.request.mode, {Stage.PARSE})
        late = [] if fresh else ["Indexing is incomplete, so some notes may be missing."]
        self.trail.passed("cite", len(hits))
        return pb.SearchResponse(
            results=hits,
            confidence=confidence,
            fresh=fresh,
            warnings=self.warnings + late,
            project_ids=self.area.project_ids,
        )
