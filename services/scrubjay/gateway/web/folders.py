"""A project's folders."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.reading import LIST
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@pages.get("/p/{project}")
@pages.get("/p/{project}/folder")
def folder(visit: Visit) -> Response:
    listing = visit.ask_here(LIST, **visit.filled("path", "sort", "page"))
    return visit.page("folder.html", path=visit.fields.get("path", ""), listing=listing)
