"""bm_context: a note's facts, its links both ways, and the notes around it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from google.protobuf.message import Message
from sqlalchemy import Connection, bindparam, select

from scrubjay.catalog import identifiers
from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import observations, properties
from scrubjay.catalog.values import page_of
from scrubjay.notes.facts import split_fact_id
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.freshness import parsed_project
from scrubjay.search.graph import Graph
from scrubjay.search.marks import marks_of
from scrubjay.search.selection import Area
from scrubjay.search.standings import Standings

# Each of a note's lists is paged by this many.
_LIST_PAGE = 100

_PROPERTIES = select(properties.c.type, properties.c.tags).where(properties.c.file_id == bindparam("file"))
_OBSERVATIONS = (
    select(*(observations.c[name] for name in ("category", "text", "tags", "context", "line")))
    .where(observations.c.file_id == bindparam("file"))
    .order_by(observations.c.position)
    .limit(bindparam("most"))
)


def context(catalog: Catalog, request: pb.ContextRequest) -> pb.ContextResponse:
    with parsed_project(catalog, request.scope, request.project, request.identifier) as parsed:
        connection, project, behind = parsed
        response = pb.ContextResponse(fresh=Stage.PARSE not in behind)
        if not response.fresh:
            response.warnings.append("Indexing is incomplete, so facts may be missing.")
        file = identifiers.find(connection, project, split_fact_id(request.identifier)[0])
        if file:
            # One note has no further pages, so `page` turns the pages of its lists.
            response.results.append(_describe(connection, project, file, request, request.page))
            response.has_more = bool(set(response.results[0].partial) - {"related"})
        elif {"*", "?"} & set(request.identifier):
            matches = identifiers.matching(connection, project, request.identifier)
            recent = (file for file in matches if file.updated_at >= request.since)
            found, response.has_more = page_of(recent, request.page, request.page_size)
            response.results.extend(_describe(connection, project, file, request, 1) for file in found)
        else:
            raise identifiers.not_found(connection, project, request.identifier)
    return response


def _describe(
    connection: Connection, project: Project, file: File, request: pb.ContextRequest, page: int
) -> pb.NoteContext:
    most = page * _LIST_PAGE + 1
    graph = Graph(connection, project.reach, max(most, 2 * request.max_related + 2))
    described = pb.NoteContext(note=file.keys(project))
    if summary := connection.execute(_PROPERTIES, {"file": file.id}).first():
        described.type = summary.type
        described.tags.extend(summary.tags)

    facts = (
        []
        if request.compact
        else connection.execute(_OBSERVATIONS, {"file": file.id, "most": most}).mappings().all()
    )
    standings = Standings(connection, Area([project]))
    keys = standings.keys_by_line(file.id)
    marks = marks_of(
        standings, dict.fromkeys([file.id, *(keys.get(fact["line"], file.id) for fact in facts)], file)
    )
    if file.id in marks:
        described.marks.CopyFrom(marks[file.id])
    relations = {(edge.type, edge.written): edge for edge in graph.edges(file, incoming=False)}.values()
    lists: dict[str, Sequence[Message]] = {
        "observations": [
            pb.Observation(**fact, marks=marks.get(keys.get(fact["line"], file.id))) for fact in facts
        ],
        "relations": [
            pb.Relation(type=edge.type, target=edge.written, resolved=edge.other.path if edge.other else "")
            for edge in relations
        ],
        "backlinks": [
            pb.Backlink(type=edge.type, title=edge.other.title, file_path=edge.other.path, line=edge.line)
            for edge in graph.edges(file, incoming=True)
            if edge.other
        ],
    }
    for name, items in lists.items():
        shown, goes_on = page_of(items, page, _LIST_PAGE)
        getattr(described, name).extend(shown)
        described.partial.extend([name] if goes_on else [])

    steps = list(islice(graph.walk(file, request.depth, request.since), request.max_related + 1))
    for step in steps[: request.max_related]:
        ends = {"source": step.source.path, "target": step.target.path}
        described.related.add(note=step.file.keys(project), depth=step.depth, type=step.type, **ends)
    described.partial.extend(["related"] if len(steps) > request.max_related else [])
    return described
