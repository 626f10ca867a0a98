"""The editor's pages. Its scripts save, move, delete and upload through REST."""

from __future__ import annotations

from starlette.responses import HTMLResponse, JSONResponse, Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import Note
from scrubjay.gateway.web.completion import suggestions
from scrubjay.gateway.web.markdown.rendering import render_note
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit
from scrubjay.notes.head import read_head
from scrubjay.notes.paths import is_note
from scrubjay.notes.retyping import as_shown, settled

pages = Pages()

_READ_ONLY = "You may read this project, but not change it."


@pages.get("/n/{note}/edit")
def edit_note(visit: Visit) -> Response:
    try:
        note = visit.enter_note()
    except Refusal as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        # The browser may still hold a draft of it.
        return visit.page("editing/gone.html", 404, message=refusal.message)
    return visit.page(
        "editing/editor.html", note=note, text=as_shown(note.content), obstacle=_obstacle(visit, note)
    )


@pages.get("/p/{project}/new")
def new_note(visit: Visit) -> Response:
    return visit.page("editing/editor.html", note=None, text="", obstacle=not visit.may_write and _READ_ONLY)


@pages.post("/p/{project}/preview")
def preview(visit: Visit) -> Response:
    return HTMLResponse(render_note(visit, _source(visit), _text(visit, "text")))


@pages.post("/p/{project}/settle")
def settle(visit: Visit) -> Response:
    """Stores nothing: the editor shows the result, then saves it. Only writers may spend the time."""
    if not visit.may_write:
        raise Refusal(Code.FORBIDDEN, _READ_ONLY)
    return JSONResponse(settled(*(_text(visit, name) for name in ("base", "winner", "loser"))))


@pages.get("/p/{project}/completions")
def completions(visit: Visit) -> Response:
    return JSONResponse(suggestions(visit, _source(visit), visit.fields.get("typed", "")))


def _text(visit: Visit, field: str) -> str:
    text, limit = visit.fields.get(field, ""), visit.settings.max_note_bytes
    if len(text.encode()) > limit:
        raise Refusal(Code.TOO_LARGE, f"A note may have {limit:,} bytes. Split this one.")
    return text


def _source(visit: Visit) -> str:
    """The path of the note that is being edited."""
    return visit.fields.get("path") or "Untitled.md"


def _obstacle(visit: Visit, note: Note) -> str | None:
    if not visit.may_write:
        return _READ_ONLY
    if not is_note(note.file_path):
        return "Only Markdown notes can be edited here. To replace this file, upload one of the same name."
    if note.is_binary:
        return "This file cannot be read as text. Save it as UTF-8, and upload it again."
    if read_head(note.file_path, note.content).locked:
        return "This note is locked. Remove “locked: true” in the file itself, or upload a copy without it."
    return None
