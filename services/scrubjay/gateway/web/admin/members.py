"""A workspace's members, and their roles."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.accounts import ADD_MEMBER, ADMINISTRATOR, LIST_MEMBERS, REMOVE_MEMBER
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.teams.members import member_name
from scrubjay.gateway.web.admin.tabs import MEMBERS, Desk
from scrubjay.gateway.web.pages import Pages

pages = Pages()


@pages.get("/admin/members")
@MEMBERS.page
def members(desk: Desk) -> Response:
    return desk.page(
        "members.html",
        members=desk.ask(LIST_MEMBERS).results,
        administrator=ADMINISTRATOR,
        has_sign_in=bool(desk.visit.settings.oidc_issuer),
    )


@pages.post("/admin/members")
@MEMBERS.change
def invite_member(desk: Desk) -> Response:
    # The operation would change their role, to whichever the form happened to show.
    if _is_member(desk):
        raise Refusal(Code.ALREADY_EXISTS, "They are a member already. Change their role in the list.")
    desk.ask(ADD_MEMBER, "name", "role")
    return desk.back()


@pages.post("/admin/members/role")
@MEMBERS.change
def change_role(desk: Desk) -> Response:
    # The operation would let them back in.
    if not _is_member(desk):
        raise Refusal(Code.NOT_FOUND, "They are no longer a member.")
    desk.ask(ADD_MEMBER, "name", "role")
    return desk.back()


@pages.post("/admin/members/remove")
@MEMBERS.change
def remove_member(desk: Desk) -> Response:
    desk.ask(REMOVE_MEMBER, "name")
    return desk.back()


def _is_member(desk: Desk) -> bool:
    name = member_name(desk.visit.fields.get("name", ""))
    return any(each.name == name for each in desk.ask(LIST_MEMBERS).results)
