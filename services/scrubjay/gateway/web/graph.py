"""The graph of a project, a folder or one note's neighbourhood. The page's script fetches and draws it."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.errors import require_range
from scrubjay.api.graph import MOST_NOTES, Graph
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@pages.get("/p/{project}/graph")
def project_graph(visit: Visit) -> Response:
    asked = Graph.parse({"project": visit.project.id, **visit.filled("path", "max_notes")})
    return visit.page("graph/project.html", asked=asked, most=MOST_NOTES)


@pages.get("/n/{note}/graph")
def note_graph(visit: Visit) -> Response:
    note = visit.enter_note(include_content=False)
    asked = Graph.parse(
        {"project": visit.project.id, "identifier": note.id, **visit.filled("depth", "max_notes")}
    )
    deepest = visit.settings.max_graph_depth
    require_range("depth", asked.depth, 1, deepest)
    return visit.page("graph/note.html", note=note, asked=asked, most=MOST_NOTES, deepest=deepest)
