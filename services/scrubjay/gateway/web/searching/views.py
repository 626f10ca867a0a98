"""The search page, its hits alone for a script to put in, and the few that the top bar shows."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from scrubjay.api.errors import Refusal
from scrubjay.api.highlighting import HIGHLIGHT
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.searching.reasons import reasons_for
from scrubjay.gateway.web.searching.unfinished import so_far
from scrubjay.gateway.web.visit import Visit

pages = Pages()

_FILTERS = ("mode", "items", "note_types", "tags", "path", "since", "valid_at")
_QUICK_HITS = 6


@pages.get("/search")
@pages.get("/p/{project}/search")
def search(visit: Visit) -> Response:
    return visit.page("search/page.html", **_found(visit, explain=True))


@pages.get("/search/hits")
@pages.get("/p/{project}/search/hits")
def search_hits(visit: Visit) -> Response:
    return visit.page("search/hits.html", **_found(visit, explain=True))


@pages.get("/search/quick")
@pages.get("/p/{project}/search/quick")
def quick_hits(visit: Visit) -> Response:
    return visit.page("search/quick.html", **_found(visit, page_size=_QUICK_HITS))


def _found(visit: Visit, **options: Any) -> dict[str, Any]:
    """A refusal takes the place of the hits, so that the form stays to be corrected."""
    query, filters = so_far(visit.fields.get("query", "")), visit.filled(*_FILTERS)
    context = {"query": query, "filters": filters, "reasons_for": reasons_for}
    try:
        hits = visit.ask(
            HIGHLIGHT, query=query, **filters, **visit.filled("page"), **_scope(visit), **options
        )
    except Refusal as refusal:
        return context | {"hits": None, "refusal": refusal}
    return context | {"hits": hits, "refusal": None}


def _scope(visit: Visit) -> dict[str, Any]:
    """One search covers one workspace."""
    if visit.entered:
        return {"project": visit.project.id}
    workspace = visit.fields.get("workspace")
    chosen = [each.id for each in visit.projects if each.workspace == workspace] if workspace else []
    return {"projects": chosen} if chosen else {"all_projects": True}
