"""graph and orphans."""

from __future__ import annotations

from scrubjay.api.errors import require_range
from scrubjay.api.graph import Graph, NoteGraph, OrphanList, Orphans
from scrubjay.gateway import drawings
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.rpc.v1 import graph_pb2 as pb

_SECONDS = 120
# Mermaid's `maxEdges` and `maxTextSize`, as it ships.
_MERMAID_EDGES = 500
_MERMAID_CHARACTERS = 50_000


def graph(backend: Backend, caller: Caller, arguments: Graph) -> NoteGraph:
    require_range("depth", arguments.depth, 1, backend.settings.max_graph_depth)
    request = to_request(pb.GraphRequest, caller, arguments)
    reply = NoteGraph(**fields_of(backend.search.call(backend.search.stub.Graph, request, _SECONDS)))
    if arguments.format == "dot":
        reply.drawing = drawings.dot(reply)
    if arguments.format == "mermaid":
        reply.drawing = drawings.mermaid(reply)
        if len(reply.edges) > _MERMAID_EDGES or len(reply.drawing) > _MERMAID_CHARACTERS:
            reply.warnings.append(
                f"Unless it is set to, Mermaid draws no more than {_MERMAID_EDGES} links or "
                f"{_MERMAID_CHARACTERS:,} characters. Ask for a folder or one note, or use DOT."
            )
    return reply


def orphans(backend: Backend, caller: Caller, arguments: Orphans) -> OrphanList:
    request = to_request(pb.OrphansRequest, caller, arguments)
    response = backend.search.call(backend.search.stub.Orphans, request, _SECONDS)
    return OrphanList(**fields_of(response))
