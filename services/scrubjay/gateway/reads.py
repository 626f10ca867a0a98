"""The operations that only look: each checks its limits, then asks one service."""

from __future__ import annotations

import time
from functools import cache

from scrubjay.api import context, finding, manual, reading, search
from scrubjay.api.errors import Code, Refusal, require_range
from scrubjay.api.highlighting import HighlightedHits
from scrubjay.api.operations import TOOLS
from scrubjay.catalog.scope import find_project
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, require_page, to_request
from scrubjay.rpc.v1 import ingest_pb2, search_pb2


def read(backend: Backend, caller: Caller, arguments: reading.Read) -> reading.Note:
    request = to_request(ingest_pb2.ReadRequest, caller, arguments)
    return reading.Note(**fields_of(backend.ingest.call(backend.ingest.stub.Read, request)))


def resolve_links(backend: Backend, caller: Caller, arguments: reading.ResolveLinks) -> reading.LinkedFiles:
    links = [ingest_pb2.WrittenLink(**dict(link)) for link in arguments.links]
    request = to_request(ingest_pb2.ResolveLinksRequest, caller, arguments, links=links)
    return reading.LinkedFiles(**fields_of(backend.ingest.call(backend.ingest.stub.ResolveLinks, request)))


def list_folder(backend: Backend, caller: Caller, arguments: reading.List) -> reading.Listing:
    require_page(arguments, backend.settings)
    response = backend.ingest.call(
        backend.ingest.stub.List, to_request(ingest_pb2.ListRequest, caller, arguments)
    )
    return reading.Listing(**fields_of(response), page=arguments.page)


def find_passages(backend: Backend, caller: Caller, arguments: search.Search) -> search.Hits:
    return checked_hits(backend, caller, _searched(backend, caller, arguments), arguments.page)


def highlight_passages(backend: Backend, caller: Caller, arguments: search.Search) -> HighlightedHits:
    response = _searched(backend, caller, arguments, highlight=True)
    hits = checked_hits(backend, caller, response, arguments.page)
    results = [
        fields_of(found) | hit.model_dump() for found, hit in zip(response.results, hits.results, strict=True)
    ]
    return HighlightedHits.model_validate(dict(hits) | {"results": results})


def _searched(
    backend: Backend, caller: Caller, arguments: search.Search, highlight: bool = False
) -> search_pb2.SearchResponse:
    require_page(arguments, backend.settings)
    require_query(backend, arguments.query)
    request = to_request(search_pb2.SearchRequest, caller, arguments, highlight=highlight)
    started = time.monotonic()
    response = backend.search.call(backend.search.stub.Search, request)
    if arguments.query:
        backend.search_times.record(caller.scope, response.project_ids, time.monotonic() - started)
    return response


def require_query(backend: Backend, query: str) -> None:
    if len(query) > (longest := backend.settings.max_query_characters):
        raise Refusal(Code.TOO_LARGE, f"A query may have {longest:,} characters. Ask a shorter one.")


def checked_hits(
    backend: Backend, caller: Caller, response: search_pb2.SearchResponse, page: int = 1
) -> search.Hits:
    """With what only the gateway knows: how things stand in the bound folders."""
    _allow_for_folders(backend, response)
    hits = search.Hits(**fields_of(response), page=page, projects_searched=len(response.project_ids))
    _mark_stale(backend, caller, response, hits.results)
    return hits


def find_files(backend: Backend, caller: Caller, arguments: finding.Find) -> finding.FoundFiles:
    require_page(arguments, backend.settings)
    response = backend.search.call(
        backend.search.stub.Find, to_request(search_pb2.FindRequest, caller, arguments)
    )
    _allow_for_folders(backend, response)
    return finding.FoundFiles(**fields_of(response), page=arguments.page)


def chunks(backend: Backend, caller: Caller, arguments: finding.Chunks) -> finding.NoteChunks:
    require_page(arguments, backend.settings)
    response = backend.search.call(
        backend.search.stub.Chunks, to_request(search_pb2.ChunksRequest, caller, arguments)
    )
    return finding.NoteChunks(**fields_of(response), page=arguments.page)


def follow_links(backend: Backend, caller: Caller, arguments: context.Context) -> context.Contexts:
    require_page(arguments, backend.settings)
    require_range("depth", arguments.depth, 1, backend.settings.max_graph_depth)
    require_range("max_related", arguments.max_related, 0, backend.settings.max_page_size)
    request = to_request(search_pb2.ContextRequest, caller, arguments)
    reply = context.Contexts(
        **fields_of(backend.search.call(backend.search.stub.Context, request)), page=arguments.page
    )
    for note in reply.results:
        if note.partial:
            lists = ", ".join(note.partial)
            how = (
                "Raise max_related" if note.partial == ["related"] else "Ask for this note with the next page"
            )
            reply.warnings.append(f"{note.file_path} is partial: it has more {lists}. {how} to see them.")
    return reply


def read_manual(_backend: Backend, _caller: Caller, arguments: manual.Man) -> manual.Manual:
    return manual.manual(TOOLS, arguments.page, arguments.query)


def _mark_stale(
    backend: Backend, caller: Caller, response: search_pb2.SearchResponse, hits: list[search.Hit]
) -> None:
    if not (backend.folders and hits):
        return
    is_stale = cache(backend.folders.is_stale)
    for project_id in filter(backend.folders.is_read_only, response.project_ids):
        with backend.catalog.reading() as connection:
            name = find_project(connection, caller.scope, project_id).name
        for hit in hits:
            if hit.project == name:
                hit.stale = is_stale(project_id, hit.file_path, hit.checksum)


def _allow_for_folders(
    backend: Backend, response: search_pb2.SearchResponse | search_pb2.FindResponse
) -> None:
    """The search service knows nothing of files that are still on their way from a bound folder."""
    bound = [backend.folders.status(project) for project in response.project_ids] if backend.folders else []
    if response.fresh and any(folder and folder.files_to_send for folder in bound):
        response.fresh = False
        response.warnings.append("Indexing is incomplete: the folder is still being read.")
