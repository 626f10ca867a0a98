"""A project's folders."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import LIST
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@pages.get("/p/{project}")
@pages.get("/p/{project}/folder")
def folder(visit: Visit) -> Response:
    path, sort = visit.fields.get("path", "").strip("/"), visit.fields.get("sort") or "title_asc"
    size = visit.settings.max_page_size
    try:
        listing = visit.ask_here(LIST, path=path, sort=sort, page_size=size, **visit.filled("page"))
    except Refusal as refusal:
        if refusal.code is not Code.NOT_FOUND or not path:
            raise
        # The operation's own advice is for an agent.
        raise Refusal(
            Code.NOT_FOUND, "That folder has been moved or deleted, or is not shared with you."
        ) from None
    return visit.page("notes/folder.html", path=path, sort=sort, listing=listing)
