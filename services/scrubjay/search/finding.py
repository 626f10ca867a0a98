"""bm_find: notes by where they are, their name and their properties. No text is searched."""

from __future__ import annotations

import json
from collections.abc import Iterator
from fnmatch import fnmatchcase
from posixpath import basename

from sqlalchemy import Connection, select

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.tables import files, properties
from scrubjay.catalog.values import page_of
from scrubjay.notes.globs import PathGlob
from scrubjay.notes.paths import fold
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime.settings import Settings
from scrubjay.search.freshness import parsed_project
from scrubjay.search.property_filter import compile_filters, value_at
from scrubjay.search.selection import Area, area_of, filterable


def find(catalog: Catalog, settings: Settings, request: pb.FindRequest) -> pb.FindResponse:
    with parsed_project(catalog, request.scope, request.project) as (connection, project, behind):
        area = area_of(connection, [project], request.path, settings.max_path_bytes)
        found, has_more = page_of(_matching(connection, area, request), request.page, request.page_size)
    results = [pb.FoundFile(note=file.keys(project), fields=json.dumps(fields)) for file, fields in found]
    fresh = Stage.PARSE not in behind
    warnings = [] if fresh else ["Indexing is incomplete, so some notes may be missing."]
    return pb.FindResponse(
        results=results, has_more=has_more, fresh=fresh, warnings=warnings, project_ids=[project.id]
    )


def _matching(
    connection: Connection, area: Area, request: pb.FindRequest
) -> Iterator[tuple[File, dict[str, object]]]:
    passes, name = compile_filters(json.loads(request.filters or "{}")), fold(request.name)
    glob = PathGlob(name)
    described = select(*FILE_COLUMNS, properties.c.type, properties.c.tags, properties.c.frontmatter)
    described = described.join(properties, properties.c.file_id == files.c.id).where(area.clause())
    with connection.execute(described.order_by(files.c.path_key).execution_options(yield_per=500)) as rows:
        for row in rows:
            inside = row.path_key.removeprefix(f"{area.folder_key}/")
            if request.HasField("depth") and inside.count("/") >= request.depth:
                continue
            is_named = (
                glob.matches(inside)
                if "/" in name
                else any(fnmatchcase(each, name) for each in (basename(inside), fold(row.title)))
            )
            if (is_named or not name) and passes(values := filterable(row)):
                yield (
                    File(*row[: len(FILE_COLUMNS)]),
                    {field: value_at(values, field) for field in request.fields},
                )
