"""graph and orphans: the notes and their links, all at once."""

from __future__ import annotations

from itertools import islice

from sqlalchemy import Connection, func, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import File
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import files, links, properties
from scrubjay.notes.paths import is_note
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import graph_pb2 as pb
from scrubjay.runtime.settings import Settings
from scrubjay.search import link_counts
from scrubjay.search.freshness import parsed_project
from scrubjay.search.graph import Graph
from scrubjay.search.selection import Area, area_of

_MOST_LINKS_OF_A_NOTE = 100_000

_PROPERTIES = select(properties.c.file_id, properties.c.type, properties.c.tags).where(
    is_among(properties.c.file_id, "ids")
)

# The notes to draw, one more than was asked for if there are more, and edges that may lead elsewhere too.
_Part = tuple[list[File], list[tuple[str, str, str]]]


def graph(catalog: Catalog, settings: Settings, request: pb.GraphRequest) -> pb.GraphResponse:
    response = pb.GraphResponse()
    with parsed_project(catalog, request.scope, request.project, request.identifier) as parsed:
        connection, project, behind = parsed
        if Stage.PARSE in behind:
            response.warnings.append("Indexing is incomplete, so types and tags may be missing.")
        if request.identifier:
            notes, edges = _around(connection, project, request)
        else:
            area = area_of(connection, [project], request.path, settings.max_path_bytes)
            notes, edges = _best_linked(connection, area, request.max_notes)
        response.truncated = len(notes) > request.max_notes
        notes = notes[: request.max_notes]
        ids = {note.id for note in notes}
        described = {row.file_id: row for row in connection.execute(_PROPERTIES, {"ids": ids})}
    for note in notes if request.identifier else sorted(notes, key=lambda note: note.path_key):
        row = described.get(note.id)
        response.nodes.add(note=note.keys(project), type=row.type if row else "note", tags=row and row.tags)
    for source, target, relation in dict.fromkeys(edges):
        if source in ids and target in ids:
            response.edges.add(source=source, target=target, type=mask(relation))
    if response.truncated:
        which = "nearest" if request.identifier else "best linked"
        response.warnings.append(f"These are the {len(notes):,} {which} notes. Raise max_notes for more.")
    return response


def orphans(catalog: Catalog, settings: Settings, request: pb.OrphansRequest) -> pb.OrphansResponse:
    with catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        area = area_of(connection, [project], request.path, settings.max_path_bytes)
        alone = link_counts.orphans_of(area, link_counts.edges(link_counts.resolved(area)))
        first = alone.add_columns(func.count().over()).order_by(files.c.path_key).limit(max(request.limit, 1))
        rows = connection.execute(first).all()
    keys = [File(*row[:-1]).keys(project) for row in rows[: request.limit]]
    return pb.OrphansResponse(results=keys, total=rows[0][-1] if rows else 0)


def _best_linked(connection: Connection, area: Area, most: int) -> _Part:
    notes = [File(*row) for row in connection.execute(link_counts.best_linked_first(area).limit(most + 1))]
    of_notes = link_counts.relations(area).where(is_among(files.c.id, "ids"))
    in_order = of_notes.order_by(files.c.path_key, links.c.position)
    rows = connection.execute(in_order, {"ids": [note.id for note in notes]})
    return notes, [(source, target, relation) for source, target, relation in rows if source != target]


def _around(connection: Connection, project: Project, request: pb.GraphRequest) -> _Part:
    """It reads only the neighbourhood, however large the project is."""
    start = identifiers.resolve(connection, project, request.identifier)
    if not is_note(start.path):
        raise Refusal(Code.INVALID_ARGUMENT, f"{start.path} is no note, and the graph holds only notes.")
    walker = Graph(connection, project.reach, _MOST_LINKS_OF_A_NOTE, only_notes=True)
    notes = [start, *(step.file for step in islice(walker.walk(start, request.depth, 0), request.max_notes))]
    return notes, [
        (note.id, edge.other.id, edge.type)
        for note in notes
        for edge in walker.edges(note, incoming=False)
        if edge.other and edge.other.id != note.id
    ]
