"""Notes, other files and the manual as MCP resources."""

from __future__ import annotations

from base64 import b64encode
from functools import partial
from urllib.parse import unquote

import mcp_types as types

from scrubjay.api import resources
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.manual import manual, pages
from scrubjay.api.operations import TOOLS
from scrubjay.api.reading import READ, Note, Read
from scrubjay.catalog.identifiers import CITED_LINES
from scrubjay.catalog.scope import URL_SCHEME
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.mcp.requests import Context, answer
from scrubjay.gateway.operations import Operations
from scrubjay.notes.encoding import plain_text
from scrubjay.notes.formats import Format, format_of
from scrubjay.notes.paths import fold

Contents = types.TextResourceContents | types.BlobResourceContents


async def list_resources(backend: Backend, context: Context, _params: object) -> types.ListResourcesResult:
    listed = await answer(backend, context, "resources", lambda each: resources.list_resources(each.call))
    return types.ListResourcesResult.model_validate(listed)


async def list_templates(_context: Context, _params: object) -> types.ListResourceTemplatesResult:
    note = types.ResourceTemplate(
        name="note",
        uri_template=resources.NOTE_TEMPLATE,
        description="A note by its path, permalink, title or id, or another file by its path.",
    )
    return types.ListResourceTemplatesResult(resource_templates=[note])


async def read_resource(
    backend: Backend, context: Context, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    contents = await answer(backend, context, READ.name, partial(_contents, params.uri))
    return types.ReadResourceResult(contents=[contents])


async def complete(
    backend: Backend, context: Context, params: types.CompleteRequestParams
) -> types.CompleteResult:
    def work(operations: Operations) -> object:
        others = params.context and params.context.arguments
        return resources.complete(operations.call, params.argument.name, params.argument.value, others or {})

    return types.CompleteResult.model_validate(await answer(backend, context, "complete", work))


def _contents(uri: str, operations: Operations) -> Contents:
    if uri.rstrip("/") == resources.MANUAL_URI:
        text = "\n\n".join([manual(TOOLS).content, *pages(TOOLS).values()])
        return types.TextResourceContents(uri=uri, mime_type=resources.MARKDOWN, text=text)
    if not uri.startswith(URL_SCHEME):
        raise Refusal(Code.NOT_FOUND, f"A resource is {resources.NOTE_TEMPLATE} or {resources.MANUAL_URI}.")
    note = _at_path(operations, uri) or operations.call(READ, Read.parse({"identifier": uri}))
    if (format := format_of(note.file_path)) and not format.is_text and note.total_lines:
        return _document(uri, operations, note, format)
    mime_type = resources.mime_type(note.file_path)
    # Only a file that cannot be shown as text has a warning and no lines.
    if note.total_lines or not note.warnings:
        return types.TextResourceContents(uri=uri, mime_type=mime_type, text=note.content)
    blob = b64encode(_bytes_of(operations, note)).decode()
    return types.BlobResourceContents(uri=uri, mime_type=mime_type, blob=blob)


def _document(uri: str, operations: Operations, file: Note, format: Format) -> Contents:
    """The file itself. Only a citation's lines are those of its extracted text."""
    if CITED_LINES.search(uri):
        return types.TextResourceContents(uri=uri, mime_type=resources.MARKDOWN, text=file.content)
    data, mime_type = bytes(_bytes_of(operations, file)), resources.mime_type(file.file_path)
    if format is Format.HTML and (source := plain_text(data)):
        return types.TextResourceContents(uri=uri, mime_type=mime_type, text=source)
    return types.BlobResourceContents(uri=uri, mime_type=mime_type, blob=b64encode(data).decode())


def _at_path(operations: Operations, uri: str) -> Note | None:
    """A listed URI must give its own file. As an identifier, `a%20b.md` is first a name that holds a `%`."""
    address = CITED_LINES.sub("", uri)
    project, _, path = map(unquote, address.removeprefix(URL_SCHEME).partition("/"))
    try:
        asked = Read.parse({"project": project, "identifier": f"/{path}{uri.removeprefix(address)}"})
        note = operations.call(READ, asked)
    except Refusal as refusal:
        if refusal.code == Code.UNAVAILABLE:
            raise
        return None
    return note if fold(note.file_path) == fold(path) else None


def _bytes_of(operations: Operations, file: Note) -> bytearray:
    data, limit = bytearray(), operations.backend.settings.max_note_bytes
    for chunk in operations.download(file.project, file.checksum):
        data += chunk
        if len(data) > limit:
            message = (
                f"A resource may have {limit:,} bytes. Fetch this one from /api/v1/blobs/{file.checksum}."
            )
            raise Refusal(Code.TOO_LARGE, message)
    return data
