"""Where a note's links lead, all asked for in one call, and the addresses of places in a note."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

from scrubjay.api.base import MaybeKeys
from scrubjay.api.reading import MOST_LINKS, RESOLVE_LINKS
from scrubjay.gateway.web import addresses
from scrubjay.gateway.web.markdown.tree import Node
from scrubjay.gateway.web.visit import Visit
from scrubjay.notes.link_syntax import markdown_link_type, markdown_target
from scrubjay.notes.paths import fold, without_note_extension

_LONGEST_TARGET = 4096
_CITED = re.compile(r"L\d+(?:-L\d+)?")
_NOT_WORDS = re.compile(r"[\W_]+")
_FILE_EXTENSION = re.compile(r"\.(?!md\Z|markdown\Z)[a-z][a-z0-9]{1,5}\Z", re.IGNORECASE)


class Target(NamedTuple):
    """An empty name is the note itself."""

    name: str
    markdown: bool = False
    fragment: str = ""


def target_of(node: Node) -> Target | None:
    """None for what is no link into the project."""
    if node.kind in ("WikiLink", "WikiImage"):
        return Target(node.detail.target, False, node.detail.fragment)
    if node.kind not in ("Link", "Image") or node.detail["link_type"] in ("Autolink", "Email"):
        return None
    path, _, fragment = node.detail["dest_url"].partition("#")
    name = markdown_target(path) if path else ""
    return None if name is None else Target(name, True, unquote(fragment))


def heading_id(words: str) -> str:
    """The same for Obsidian's `#Two words` and GitHub's `#two-words`. No id of the page starts with h-."""
    return "h-" + _NOT_WORDS.sub("-", re.sub(r"['’.]", "", fold(words))).strip("-")


def place_id(fragment: str) -> str:
    last = fragment.rpartition("#")[2].strip()
    return last if not last or last.startswith("^") or _CITED.fullmatch(last) else heading_id(last)


class Links:
    def __init__(self, visit: Visit, path: str, targets: Iterable[Target | None]) -> None:
        self._visit, self.path = visit, path
        named = (each[:2] for each in targets if each and 0 < len(each.name) <= _LONGEST_TARGET)
        asked = [each for each in dict.fromkeys(named) if "\0" not in each[0]][:MOST_LINKS]
        links = [{"target": name, "markdown": markdown} for name, markdown in asked]
        found = visit.ask_here(RESOLVE_LINKS, path=path, links=links).results if links else []
        self._found = dict(zip(asked, found, strict=True))

    def file(self, target: Target) -> MaybeKeys | None:
        found = self._found.get(target[:2])
        return found if found and found.id else None

    def address(self, target: Target) -> str | None:
        file, place = self.file(target), quote(place_id(target.fragment))
        if file:
            return addresses.note(file.id or "") + (place and f"#{place}")
        return None if target.name else f"#{place}"

    def is_unresolved(self, target: Target) -> bool:
        """A link past the limit was not asked about."""
        return target[:2] in self._found and not self.file(target)

    def where_to_create(self, target: Target) -> str | None:
        """The page for a new note that the link would then lead to."""
        name, here = target.name, posixpath.dirname(self.path)
        if _FILE_EXTENSION.search(name) or (target.markdown and not markdown_link_type(name, embed=False)):
            return None
        is_near = target.markdown or "/" not in name or name.startswith(("./", "../"))
        path = posixpath.normpath(posixpath.join(here if is_near else "", name)).lstrip("/")
        if path.partition("/")[0] == ".." or not self._visit.may_write:
            return None
        folder, title = posixpath.split(without_note_extension(path))
        return addresses.project(self._visit.project.id, "new", folder=folder, title=title)

    def tagged(self, tag: str) -> str:
        return addresses.project(self._visit.project.id, "search", tags=tag)
