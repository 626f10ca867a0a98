"""bm_read, where links lead, and the lookup that the gateway makes before a write to a bound folder."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from sqlalchemy import Connection

from scrubjay.api.errors import Refusal, require_range
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.links import leads_to
from scrubjay.catalog.scope import Project, find_project, require_write
from scrubjay.ingest import facts, images, remembering, targets
from scrubjay.ingest.moving import file_or_folder, plan_move
from scrubjay.ingest.past import lookup
from scrubjay.ingest.past.revisions import numbered, require_bytes
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import Site
from scrubjay.ingest.texts import shown_text
from scrubjay.notes.errors import NoteError
from scrubjay.notes.excerpt import excerpt
from scrubjay.notes.facts import fact_with_id, lines_of, split_fact_id
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import line_at
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.paths import clean_path, fold, is_note
from scrubjay.rpc.v1 import ingest_pb2 as pb


def read(store: Store, request: pb.ReadRequest) -> pb.ReadResponse:
    if cited := identifiers.CITED_LINES.search(request.identifier):
        request.identifier = request.identifier[: cited.start()]
        if not (request.section or request.HasField("start_line") or request.HasField("end_line")):
            request.start_line, request.end_line = int(cited[1]), int(cited[2] or cited[1])
    asked, (request.identifier, block_id) = request.identifier, split_fact_id(request.identifier)
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project, request.identifier)
        if request.HasField("version"):
            file = lookup.find(store, connection, project, request.identifier).file
            file = _as_of(connection, project, file, request.version)
        else:
            file = identifiers.resolve(connection, project, request.identifier)
    response = pb.ReadResponse(note=file.keys(project), frontmatter="{}")
    text, warnings, response.is_source = shown_text(store, file)
    response.warnings.extend(warnings)
    if text is None:
        response.warnings.append(f"{file.path} ({file.size:,} bytes) is stored, but cannot be shown as text.")
        response.is_binary = True
        return response
    if block_id and (fact := fact_with_id(text, block_id)):
        request.start_line, request.end_line = lines_of(text, fact)
    elif block_id and (ending := re.search(rf"(?<!\S)\^{block_id}[ \t]*(?![^\r\n])", text)):
        line = line_at(text, ending.start())
        response.warnings.append(f"^{block_id} is no fact. It marks the block that ends on line {line}.")
    elif block_id:
        raise facts.no_such_fact(asked)
    head = read_head(file.path, text if is_note(file.path) else "", store.settings.frontmatter_limits)
    part = excerpt(
        text,
        head,
        section=request.section or None,
        start_line=request.start_line if request.HasField("start_line") else None,
        end_line=request.end_line if request.HasField("end_line") else None,
        max_tokens=request.max_tokens if request.HasField("max_tokens") else None,
        include_frontmatter=request.include_frontmatter,
    )
    response.frontmatter = json.dumps(head.properties)
    response.content = part.content if request.include_content else ""
    response.start_line, response.end_line, response.total_lines = (
        part.start_line,
        part.end_line,
        part.total_lines,
    )
    response.truncated = part.truncated
    response.warnings.extend([head.problem] if head.problem else [])
    return response


def resolve_links(store: Store, request: pb.ResolveLinksRequest) -> pb.ResolveLinksResponse:
    links = [Link(link.target, None, link.markdown) for link in request.links]
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        ids = [leads_to(connection, project, request.path, link) for link in links]
        keys = {
            each.id: each.keys(project) for each in files_with_ids(connection, filter(None, ids)).values()
        }
    return pb.ResolveLinksResponse(results=[pb.LinkedFile(note=keys.get(each or "")) for each in ids])


def locate(store: Store, request: pb.LocateRequest) -> pb.LocateResponse:
    require_write(request.scope)
    limit = store.settings.max_path_bytes
    paths: list[str | None] = [clean_path(request.path, limit), clean_path(request.destination, limit)]
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project, request.identifier)
        site, missing = Site(connection, project, store.settings, request.scope), False
        if request.title and not request.identifier:
            paths.append(targets.path_for_title(request.title, request.directory, store.settings))
        # Refusing is left to the change itself, which may be the repeat of one that has landed.
        with suppress(Refusal, NoteError):
            if request.HasField("remember") and not request.identifier:
                paths += remembering.paths_touched(site, request.remember)
            of_fact = split_fact_id(request.identifier)[1] and request.identifier
            for named in filter(None, [request.remember.supersedes, of_fact]):
                holders = facts.notes_for(site, named)
                paths, missing = [*paths, *(note.path for note in holders)], missing or not holders
            if request.identifier and not of_fact:
                file = targets.find(site, request.identifier)
                paths.append(file.path if file else targets.path_for_identifier(site, request.identifier))
                missing |= not file and not targets.is_path(request.identifier)
            elif request.title:
                target = targets.for_title(site, request.title, request.directory)
                paths.append(target.path if isinstance(target, File) else target)
            if request.destination and not missing:
                paths += plan_move(site, file_or_folder(site, request), request).values()
    if request.image_checksum:
        for note in [path for path in paths if path]:
            paths += images.image_paths(note, request.image_checksum, request.image_extension)
    in_reach = (path for path in paths if path and project.reach.has(f"{fold(path)}/"))
    return pb.LocateResponse(project_id=project.id, paths=dict.fromkeys(in_reach), missing=missing)


def _as_of(connection: Connection, project: Project, file: File, version: int) -> File:
    require_range("version", version, 1, file.version)
    then = require_bytes(numbered(connection, project, file.id, version))
    return file._replace(checksum=then.checksum, size=then.size, version=version, updated_at=then.at)
