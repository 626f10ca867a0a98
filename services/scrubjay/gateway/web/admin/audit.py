"""Who changed notes, and who changed access."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.audit import AUDIT
from scrubjay.gateway.web.admin.tabs import AUDIT_TRAIL, Desk
from scrubjay.gateway.web.pages import Pages

pages = Pages()


@pages.get("/admin/audit")
@AUDIT_TRAIL.page
def audit_trail(desk: Desk) -> Response:
    return desk.page("audit.html", events=desk.ask(AUDIT, "kind", "since", "member", "key", "page"))
