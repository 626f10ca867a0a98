"""One request for a page: who asks, what they sent, and the ways to answer."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from scrubjay.api.accounts import WHOAMI, Whoami
from scrubjay.api.base import A, Operation, R
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.projects import Project, each_project
from scrubjay.api.reading import Note, Read
from scrubjay.gateway.by_id import read_by_id
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.web.rendering import render
from scrubjay.runtime.settings import Settings


@dataclass
class Visit:
    request: Request
    operations: Operations
    # The posted form, or else the query string.
    fields: ImmutableMultiDict[str, str]
    # The project that the page is about. A route with `{project}` in its path has entered it already.
    entered: Project | None = None

    def ask(self, operation: Operation[A, R], /, **given: Any) -> R:
        """Arguments are read as MCP reads them, so a field's text may be passed on as it came."""
        return self.operations.call(operation, operation.arguments.parse(given))

    def ask_here(self, operation: Operation[A, R], /, **given: Any) -> R:
        return self.ask(operation, project=self.project.id, **given)

    def enter(self, project: str) -> Project:
        found = self._listed(project=project)
        if not found:
            raise Refusal(Code.NOT_FOUND, "There is no such project.")
        self.entered = found[0]
        self.__dict__.pop("me", None)
        return self.entered

    def enter_note(self, **given: Any) -> Note:
        """Reads the note that `{note}` in the path names, and enters its project."""
        note_id = self.path["note"]
        found = read_by_id(self.operations, note_id, Read.parse({"identifier": note_id, **given}))
        if not found:
            raise Refusal(Code.NOT_FOUND, "That note has been deleted, or is not shared with you.")
        self.enter(found[0])
        return found[1]

    @property
    def project(self) -> Project:
        assert self.entered, "The page has entered no project."
        return self.entered

    @property
    def settings(self) -> Settings:
        return self.operations.backend.settings

    @property
    def path(self) -> Mapping[str, str]:
        return self.request.path_params

    def filled(self, *names: str) -> dict[str, str]:
        """Those fields that were not left empty."""
        return {name: self.fields[name] for name in names if self.fields.get(name)}

    @cached_property
    def me(self) -> Whoami:
        return self.ask(WHOAMI, workspace=self.entered and self.entered.workspace)

    @cached_property
    def projects(self) -> list[Project]:
        return self._listed()

    @property
    def may_write(self) -> bool:
        """Decides only what is offered. The operation decides what is allowed."""
        return not (self.me.read_only or self.project.read_only)

    def page(self, template: str, /, status: int = 200, **context: Any) -> Response:
        return HTMLResponse(
            render(template, self.request, visit=self, project=self.entered, **context), status
        )

    def go_to(self, address: str) -> Response:
        return RedirectResponse(address, 303)

    def _listed(self, **narrowed: str) -> list[Project]:
        return list(each_project(self.operations.call, page_size=self.settings.max_page_size, **narrowed))
