"""What the tabs share: the workspace that they are about, and who is offered each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, get_args

from starlette.responses import Response

from scrubjay.api.accounts import WHOAMI, Role, Whoami
from scrubjay.api.base import A, Operation, R
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.access import ranks_at_least
from scrubjay.gateway.web.addresses import with_query
from scrubjay.gateway.web.pages import Pages, View
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@dataclass(frozen=True)
class Tab:
    name: str
    label: str
    # None for a tab that needs no right to manage access.
    least_role: Role | None
    is_about_a_project: bool = False

    def closed_to(self, me: Whoami) -> str:
        """The reason, if any. It decides only what is offered."""
        if self.least_role is None:
            return (
                "Snapshots cover a whole project, and your key is limited to folders." if me.folders else ""
            )
        if not me.manages:
            return "That takes a sign-in or key that manages access. Yours is for working with notes."
        if not ranks_at_least(me.role, self.least_role):
            return f"That takes the role {self.least_role}, and your role here is {me.role}."
        return ""

    def page(self, view: Callable[[Desk], Response]) -> View:
        """Says why, in place of the view, to whoever it is closed to."""

        @wraps(view)
        def show(visit: Visit) -> Response:
            desk = Desk.of(visit, self)
            if reason := self.closed_to(visit.me):
                return desk.closed(reason)
            if self.is_about_a_project and not visit.entered:
                own = [each for each in visit.projects if each.workspace == visit.me.workspace]
                if not own:
                    return desk.page("no_project.html")
                visit.enter(own[0].id)
            return view(desk)

        return show

    def change(self, view: Callable[[Desk], Response]) -> View:
        """Never falls back on another project, and leaves refusing to the operation."""

        @wraps(view)
        def apply(visit: Visit) -> Response:
            if self.is_about_a_project and not visit.fields.get("project"):
                raise Refusal(Code.INVALID_ARGUMENT, "Say which project.")
            return view(Desk.of(visit, self))

        return apply


MEMBERS = Tab("members", "Members", "viewer")
ACCESS = Tab("access", "Project access", "editor", is_about_a_project=True)
KEYS = Tab("keys", "Keys", "viewer")
SHARES = Tab("shares", "Share links", "editor")
SNAPSHOTS = Tab("snapshots", "Snapshots", None, is_about_a_project=True)
AUDIT_TRAIL = Tab("audit", "Audit trail", "admin")
_TABS = (MEMBERS, ACCESS, KEYS, SHARES, SNAPSHOTS, AUDIT_TRAIL)


@dataclass
class Desk:
    """A visit to one tab of one workspace: that of the `project` field, or else the `workspace` field."""

    visit: Visit
    tab: Tab

    @classmethod
    def of(cls, visit: Visit, tab: Tab) -> Desk:
        if project := visit.fields.get("project"):
            visit.enter(project)
        else:
            visit.me = visit.ask(WHOAMI, **visit.filled("workspace"))
        return cls(visit, tab)

    @property
    def place(self) -> dict[str, str]:
        """The fields that keep a link or form here."""
        entered = self.visit.entered
        return {"project": entered.id} if entered else {"workspace": self.visit.me.workspace}

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in _TABS if not tab.closed_to(self.visit.me)]

    @property
    def roles_to_give(self) -> list[Role]:
        """Also the roles of those whom the caller may manage."""
        mine = self.visit.me.role
        return [
            role for role in get_args(Role) if ranks_at_least(mine, role) and ranks_at_least(mine, "admin")
        ]

    def ask(self, operation: Operation[A, R], /, *fields: str, **given: Any) -> R:
        """In this workspace or project, with those fields that were filled."""
        visit = self.visit
        place = self.place if self.tab.is_about_a_project else {"workspace": visit.me.workspace}
        return visit.ask(operation, **place, **visit.filled(*fields), **given)

    def address(self, page: str = "", /, **query: object) -> str:
        return with_query(f"/admin/{page or self.tab.name}", **self.place, **query)

    def page(self, template: str, /, **context: Any) -> Response:
        return self.visit.page(f"admin/{template}", desk=self, **context)

    def closed(self, reason: str) -> Response:
        return self.page("closed.html", status=403, reason=reason)

    def back(self) -> Response:
        return self.visit.go_to(self.address(**self.visit.filled("all")))


@pages.get("/admin")
def administration(visit: Visit) -> Response:
    desk = Desk.of(visit, MEMBERS)
    if not desk.tabs:
        return desk.closed(f"{MEMBERS.closed_to(visit.me)} {SNAPSHOTS.closed_to(visit.me)}")
    return visit.go_to(desk.address(desk.tabs[0].name))
