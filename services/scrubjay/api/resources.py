"""What MCP lists and completes as resources. As the prompts are, it is written over `Call`."""

from __future__ import annotations

import glob
import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import quote

from scrubjay.api.base import Call
from scrubjay.api.errors import Refusal
from scrubjay.api.projects import PROJECT, Projects, RecentNote, each_project
from scrubjay.api.reading import LIST, List

MANUAL_URI = "memory://man"
NOTE_TEMPLATE = "memory://{project}/{+identifier}"
MARKDOWN = "text/markdown"

_MANUAL = {"uri": MANUAL_URI, "name": "man", "title": "Scrubjay manual", "mimeType": MARKDOWN}
_MOST_CHOICES = 50


def list_resources(call: Call) -> dict[str, Any]:
    """The manual and the 50 files changed last. Hosts fetch every page on connecting, so there is one."""
    recent = call(PROJECT, Projects(command="recent", since="100 years")).results
    notes = [
        {
            "uri": f"memory://{quote(note.project)}/{quote(note.file_path)}",
            "name": f"{note.project}/{note.file_path}",
            "title": note.title,
            "mimeType": mime_type(note.file_path),
        }
        for note in recent
        if isinstance(note, RecentNote)
    ]
    return {"resources": [_MANUAL, *notes]}


def mime_type(path: str) -> str:
    if path.lower().endswith((".md", ".markdown")):
        return MARKDOWN
    return mimetypes.guess_type(f"/{path}")[0] or "application/octet-stream"


def complete(call: Call, argument: str, typed: str, others: Mapping[str, str]) -> dict[str, Any]:
    """The result of `completion/complete`: a project's name, or the next step of a path."""
    values: list[str] = []
    has_more = False
    # What has been typed so far need not name anything.
    with suppress(Refusal):
        if argument == "project":
            names = (each.name for each in each_project(call))
            fitting = (name for name in names if name.casefold().startswith(typed.casefold()))
            values = list(islice(fitting, _MOST_CHOICES))
            has_more = next(fitting, None) is not None
        elif argument == "identifier":
            folder, _, start = typed.rpartition("/")
            asked = {"path": folder, "glob": start and f"{glob.escape(start)}*"}
            listing = call(LIST, List.parse({"project": others.get("project") or None, **asked}))
            values = [each.file_path + "/" * (each.kind == "folder") for each in listing.results]
            has_more = listing.has_more
    return {"completion": {"values": values, "hasMore": has_more}}
