"""Templates, and the headers that go with every page."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from starlette.requests import Request

from scrubjay.gateway.web import addresses
from scrubjay.notes.paths import is_note

if TYPE_CHECKING:
    from jinja2 import Environment

HEADERS: Mapping[str, str] = {
    # No inline script or style, and nothing from another site: a note's remote image would tell who read it.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    # With no-referrer, a browser would leave the Origin out of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def render(template: str, request: Request, /, **context: Any) -> str:
    return _templates().get_template(template).render(request=request, **context)


@cache
def _templates() -> Environment:
    # Imported at the first page, since most servers start for an agent.
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("scrubjay.gateway.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["to"] = addresses
    templates.tests["note_path"] = is_note
    return templates
