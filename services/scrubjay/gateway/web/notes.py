"""The page of one note or file."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.context import CONTEXT
from scrubjay.api.reading import Note
from scrubjay.gateway.web.markdown.links import Links, Target, heading_id
from scrubjay.gateway.web.markdown.parts import part_at, parts_of
from scrubjay.gateway.web.markdown.properties import render_properties
from scrubjay.gateway.web.markdown.rendering import render_lines, render_part
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit
from scrubjay.notes.facts import split_fact_id
from scrubjay.notes.formats import format_of
from scrubjay.notes.head import read_head
from scrubjay.notes.paths import is_note
from scrubjay.notes.sections import MAX_TITLE_CHARS
from scrubjay.notes.standard_links import PICTURE

pages = Pages()


@pages.get("/n/{note}")
def note_page(visit: Visit) -> Response:
    note = visit.enter_note()
    path, kind = note.file_path, _kind_of(note)
    head = read_head(path, note.content, visit.settings.frontmatter_limits)
    parts = parts_of(note.content[head.body_offset :], head.body_line)
    index = part_at(parts, visit.fields.get("at", ""))
    if kind == "note":
        rendered = render_part(visit, path, parts[index], note.title)
    else:
        rendered = render_lines(parts[index], has_headings=kind != "source")
    return visit.page(
        "notes/note.html",
        note=note,
        kind=kind,
        parts=parts,
        index=index,
        rendered=rendered,
        title_id=heading_id(note.title[:MAX_TITLE_CHARS]),
        properties=render_properties(visit, path, head, rendered.unresolved),
        warnings=note.other_warnings(),
    )


@pages.get("/n/{note}/context")
def note_context(visit: Visit) -> Response:
    """Its facts and backlinks, which the page fetches afterwards."""
    note_id = visit.enter_note(include_content=False).id
    reply = visit.ask_here(CONTEXT, identifier=note_id, max_related=0, **visit.filled("page"))
    [note] = reply.results
    successors = filter(None, (each.superseded_by for each in (note, *note.observations)))
    names = [*successors, *(link.file_path for link in note.backlinks)]
    links = Links(visit, "", map(_target, names))
    return visit.page(
        "notes/context.html", reply=reply, note=note, address_of=lambda name: links.address(_target(name))
    )


def _target(name: str) -> Target:
    """Of a path, or of a fact's id."""
    note, block_id = split_fact_id(name)
    return Target(note, False, block_id and f"^{block_id}")


def _kind_of(note: Note) -> str:
    if is_note(note.file_path):
        return "note"
    if PICTURE.search(note.file_path):
        return "picture"
    format = format_of(note.file_path)
    return "source" if not format or format.is_text or note.is_source else "document"
