"""bm_search: ranks passages, and returns a page of them with the lines they came from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from sqlalchemy import bindparam, select

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import files, passages
from scrubjay.catalog.values import page_of
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.entries import Within, file_of, place
from scrubjay.search.freshness import wait_for_parse
from scrubjay.search.indexes import Indexes
from scrubjay.search.ranking import Evidence, rank
from scrubjay.search.retrieval import Retrieval
from scrubjay.search.tokens import query_terms

# A deeper look only ever adds results after those of a shallower one, which keeps pages stable.
_DEPTHS = (100, 1000, 10_000)
_NEEDS = {
    "text": {Stage.PARSE, Stage.LEXICAL},
    "semantic": {Stage.PARSE, Stage.EMBED, Stage.VECTORS},
    "hybrid": set(Stage),
}
_CITED = (
    select(
        passages.c.key,
        passages.c.section,
        passages.c.start_line,
        passages.c.end_line,
        passages.c.text,
        *FILE_COLUMNS,
    )
    .join(files, files.c.id == passages.c.file_id)
    .where(passages.c.key.in_(bindparam("keys", expanding=True)))
)


def search(catalog: Catalog, indexes: Indexes, request: pb.SearchRequest) -> pb.SearchResponse:
    with catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
    lag = wait_for_parse(catalog, [project.id])
    within = Within(project.workspace_id, [place(project.id)])
    retrieval = Retrieval(catalog, indexes, within, [project.id], lag.unindexed)
    found, has_more = page_of(_ranked(retrieval, request), request.page, request.page_size)
    fresh = not lag.behind & _NEEDS[request.mode]
    warnings = retrieval.warnings + (
        [] if fresh else ["Indexing is incomplete, so some notes may be missing."]
    )
    hits = _cite(catalog, project, dict(found))
    return pb.SearchResponse(
        results=hits, has_more=has_more, fresh=fresh, warnings=warnings, project_ids=[project.id]
    )


def _ranked(retrieval: Retrieval, request: pb.SearchRequest) -> Iterator[tuple[str, float]]:
    seen: set[str] = set()
    for depth in _DEPTHS:
        evidence = retrieval.gather(depth) if seen else _first_look(retrieval, request)
        for key, score in rank(evidence).items():
            item = file_of(key) if request.items == "notes" else key
            if item not in seen:
                seen.add(item)
                yield key, score
        if not (seen and evidence.has_more):
            return


def _first_look(retrieval: Retrieval, request: pb.SearchRequest) -> Evidence:
    """When the asked-for way is down, the other one answers."""
    by_keyword, by_meaning = request.mode != "semantic", request.mode != "text"
    for _ in range(2):
        retrieval.terms = query_terms(request.query) if by_keyword else ()
        if by_meaning:
            retrieval.encode(request.query)
        evidence = retrieval.gather(_DEPTHS[0])
        if not retrieval.warnings or by_keyword == by_meaning:
            break
        by_keyword, by_meaning = by_meaning, by_keyword
    if len(retrieval.warnings) > 1:
        raise Unavailable(" ".join(warning.partition(". ")[2] for warning in retrieval.warnings))
    return evidence


def _cite(catalog: Catalog, project: Project, scores: Mapping[str, float]) -> list[pb.Hit]:
    with catalog.reading() as connection:
        rows = {row.key: row for row in connection.execute(_CITED, {"keys": [*scores]})}
    hits = []
    for key, score in scores.items():
        if key in rows:
            _, section, start, end, text, *columns = rows[key]
            file = File(*columns)
            cited = {"section": section, "start_line": start, "end_line": end, "text": text}
            hits.append(
                pb.Hit(
                    note=file.keys(project),
                    score=round(score, 4),
                    citation=f"{file.path}#L{start}-L{end}",
                    **cited,
                )
            )
    return hits
