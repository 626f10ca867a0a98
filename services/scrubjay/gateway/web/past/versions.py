"""A note's history: its versions, what each changed, and going back to one."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.history import HISTORY
from scrubjay.gateway.web import addresses
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.past.diffs import rows_of
from scrubjay.gateway.web.visit import Visit

pages = Pages()

_MOST_ROWS = 2000
_CHANGED = "The note has changed since this page was loaded, so nothing was restored. Reload to see how."


@pages.get("/n/{note}/history")
def history(visit: Visit) -> Response:
    note = visit.enter_note(include_content=False)
    versions = visit.ask_here(HISTORY, identifier=note.id, **visit.filled("page"))
    return visit.page("past/history.html", note=note, versions=versions)


@pages.post("/n/{note}/history")
def restore_version(visit: Visit) -> Response:
    note, seen = visit.enter_note(include_content=False), visit.fields.get("checksum")
    if not seen:
        raise Refusal(Code.INVALID_ARGUMENT, "The form does not say which version it was shown beside.")
    try:
        visit.ask_here(
            HISTORY, identifier=note.id, command="restore", expected_checksum=seen, **visit.filled("version")
        )
    except Refusal as refusal:
        if refusal.code == Code.REVISION_CONFLICT:
            raise Refusal(refusal.code, _CHANGED) from None
        raise
    return visit.go_to(addresses.note(note.id, "history"))


@pages.get("/p/{project}/diff/{note}")
def diff(visit: Visit) -> Response:
    """Under its project, since a deleted note has no address of its own."""
    compared = visit.ask_here(
        HISTORY, identifier=visit.path["note"], command="diff", **visit.filled("version", "to_version")
    )
    rows = rows_of(compared.diff or "")
    return visit.page(
        "past/diff.html", rows=rows[:_MOST_ROWS], left_out=len(rows[_MOST_ROWS:]), warnings=compared.warnings
    )
