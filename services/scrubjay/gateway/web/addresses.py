"""Where each page is. Templates have this module as `to`."""

from __future__ import annotations

from urllib.parse import quote, urlencode

from scrubjay.api.tickets import SIGN_IN_PATH

ASSETS = "/assets/"
SIGN_IN, SIGN_OUT = SIGN_IN_PATH, "/sign-out"
SIGN_IN_START, SIGN_IN_CALLBACK = f"{SIGN_IN}/start", f"{SIGN_IN}/callback"


def asset(name: str) -> str:
    return ASSETS + name


def project(project_id: str, page: str = "", /, **query: object) -> str:
    return with_query(f"/p/{project_id}/{page}".rstrip("/"), **query)


def folder(project_id: str, path: str) -> str:
    return project(project_id, "folder", path=path) if path else project(project_id)


def note(note_id: str, page: str = "", /, **query: object) -> str:
    return with_query(f"/n/{quote(note_id)}/{page}".rstrip("/"), **query)


def lines(note_id: str, first: int, last: int) -> str:
    """The citation that agents hand to people."""
    return f"{note(note_id)}#L{first}-L{last}"


def with_query(address: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{address}?{urlencode(given, doseq=True)}" if given else address
