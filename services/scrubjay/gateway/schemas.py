"""bm_schema. Ingest answers it from the stored bytes, so it is never behind a write."""

from __future__ import annotations

from contextlib import suppress

from scrubjay.api.errors import Refusal
from scrubjay.api.note_schemas import SchemaReport, Schemas
from scrubjay.catalog.scope import find_project
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.messages import fields_of, require_page, to_request
from scrubjay.gateway.writes import FEW_FILES
from scrubjay.rpc.v1.schema_pb2 import SchemaRequest

# It may read every note of a large project.
_SECONDS = 600


def schema_report(backend: Backend, caller: Caller, arguments: Schemas) -> SchemaReport:
    require_page(arguments, backend.settings)
    warnings = _take_in_hand_edits(backend, caller, arguments)
    request = to_request(SchemaRequest, caller, arguments)
    response = backend.ingest.call(backend.ingest.stub.Schema, request, _SECONDS)
    response.warnings.extend(warnings)
    valid = not response.failed if arguments.command == "validate" else None
    return SchemaReport(**fields_of(response), command=arguments.command, page=arguments.page, valid=valid)


def _take_in_hand_edits(backend: Backend, caller: Caller, arguments: Schemas) -> list[str]:
    """People save a file and validate at once, sooner than the folder's watcher reports it."""
    if backend.folders is None:
        return []
    with backend.catalog.reading() as connection:
        project = find_project(connection, caller.scope, arguments.project or "", arguments.identifier or "")
    status = backend.folders.status(project.id)
    if status and status.files_to_send > FEW_FILES:
        return ["The folder is still being read, so some notes are not in this report."]
    if status:
        with suppress(Refusal):
            backend.folders.rescan(project.id)
    return []
