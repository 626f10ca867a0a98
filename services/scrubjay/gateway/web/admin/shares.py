"""Links that show one note to anyone."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.shares import CREATE_SHARE, LIST_SHARES, SET_SHARE
from scrubjay.gateway.web.admin.tabs import SHARES, Desk
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@pages.get("/admin/shares")
@SHARES.page
def share_links(desk: Desk) -> Response:
    return desk.page("shares.html", shares=desk.ask(LIST_SHARES, "all").results[::-1])


@pages.post("/admin/shares")
@SHARES.change
def change_share_link(desk: Desk) -> Response:
    desk.ask(SET_SHARE, "id", "state", "expires")
    return desk.back()


@pages.post("/n/{note}/share")
def create_share_link(visit: Visit) -> Response:
    note = visit.enter_note(include_content=False)
    made = visit.ask_here(CREATE_SHARE, identifier=note.id, **visit.filled("expires"))
    return visit.page("admin/new_share.html", made=made)
