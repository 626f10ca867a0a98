"""Keys for agents and people."""

from __future__ import annotations

from starlette.responses import Response

from scrubjay.api.accounts import LIST_MEMBERS
from scrubjay.api.keys import CREATE_KEY, LIST_KEYS, REVOKE_KEY
from scrubjay.gateway.web.admin.tabs import KEYS, Desk
from scrubjay.gateway.web.pages import Pages

pages = Pages()


@pages.get("/admin/keys")
@KEYS.page
def keys(desk: Desk) -> Response:
    me, roles = desk.visit.me, desk.roles_to_give
    members = desk.ask(LIST_MEMBERS).results
    owners = [each.name for each in members if each.role in roles or each.name == me.member]
    return desk.page("keys.html", keys=desk.ask(LIST_KEYS, "all").results[::-1], owners=owners)


@pages.post("/admin/keys")
@KEYS.change
def create_key(desk: Desk) -> Response:
    """Answers with the key itself, since a redirect would have to put it in an address or keep it."""
    fields = desk.visit.fields
    rights = fields.get("rights")
    made = desk.ask(
        CREATE_KEY,
        "name",
        "member",
        "expires",
        projects=fields.getlist("projects"),
        folders=[line.strip() for line in fields.get("folders", "").splitlines() if line.strip()],
        read_only=rights not in ("write", "manage"),
        manage=rights == "manage",
    )
    return desk.page("new_key.html", made=made)


@pages.post("/admin/keys/revoke")
@KEYS.change
def revoke_key(desk: Desk) -> Response:
    desk.ask(REVOKE_KEY, "key")
    return desk.back()
