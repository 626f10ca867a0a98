"""Who sees a project."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.accounts import LIST_MEMBERS, SHARE_PROJECT
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.web.admin.tabs import ACCESS, Desk
from scrubjay.gateway.web.pages import Pages

pages = Pages()


@pages.get("/admin/access")
@ACCESS.page
def project_access(desk: Desk) -> Response:
    try:
        access = desk.ask(SHARE_PROJECT)
    except Refusal as refusal:
        if refusal.code != Code.FORBIDDEN:
            raise
        return desk.closed("Admins choose who sees a project, and so does the editor who created it.")
    members = desk.visit.ask(LIST_MEMBERS, workspace=desk.visit.me.workspace).results
    others = [each.name for each in members if each.name not in access.members]
    return desk.page("access.html", access=access, others=others)


@pages.post("/admin/access")
@ACCESS.change
def change_access(desk: Desk) -> Response:
    fields = desk.visit.fields
    desk.ask(SHARE_PROJECT, "visibility", add=fields.getlist("add"), remove=fields.getlist("remove"))
    return desk.back()
