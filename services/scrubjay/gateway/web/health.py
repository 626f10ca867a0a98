"""A project's health. The page asks again for what changes, and afterwards for the slower tidy report."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.health import SEARCH_TIMES, STATUS
from scrubjay.api.tidying import TIDY
from scrubjay.gateway.search_times import MOST_SEARCHES
from scrubjay.gateway.web.latency import Latency
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()

_LISTED = 50


@pages.get("/p/{project}/health")
def health(visit: Visit) -> Response:
    return _current(visit, "health/page.html")


@pages.get("/p/{project}/health/now")
def health_now(visit: Visit) -> Response:
    return _current(visit, "health/now.html")


@pages.get("/p/{project}/health/tidy")
def health_tidy(visit: Visit) -> Response:
    return visit.page("health/tidy.html", report=visit.ask_here(TIDY, limit=_LISTED))


def _current(visit: Visit, template: str) -> Response:
    reply, times = visit.ask_here(STATUS), visit.ask_here(SEARCH_TIMES).milliseconds
    [status] = reply.projects
    is_syncing = bool(status.folder and status.folder.syncing and not status.folder.held)
    return visit.page(
        template,
        progress=status,
        unavailable=reply.unavailable,
        is_syncing=is_syncing,
        is_pending=is_syncing or any(status.pending.values()),
        latency=Latency(times) if times else None,
        most_searches=MOST_SEARCHES,
    )
