"""What to offer after `[[`: files by name or title, each with a link that leads to it and to no namesake."""

from __future__ import annotations

import glob
from dataclasses import replace
from posixpath import basename

from scrubjay.api.finding import FIND
from scrubjay.api.reading import LIST, Listing
from scrubjay.gateway.web.visit import Visit
from scrubjay.notes.generated import INDEX, LOG
from scrubjay.notes.head import read_head
from scrubjay.notes.link_syntax import Link, fits_wikilink, markdown_link
from scrubjay.notes.names import spellings
from scrubjay.notes.paths import fold, without_note_extension
from scrubjay.notes.resolving import Resolver

_MOST = 8


def suggestions(visit: Visit, source: str, typed: str) -> list[dict[str, str]]:
    typed = without_note_extension(typed.strip())
    named = _files(visit, f"**/*{glob.escape(typed)}*")
    titles = {entry.file_path: entry.title or "" for entry in named.results}
    if typed and len(titles) < _MOST:
        titled = visit.ask_here(FIND, name=f"*{glob.escape(typed)}*", page_size=visit.settings.max_page_size)
        titles |= {found.file_path: found.title for found in titled.results}

    def closeness(path: str) -> tuple[bool, bool]:
        names = [fold(titles[path]), fold(_stem(path))]
        return fold(typed) not in names, not any(name.startswith(fold(typed)) for name in names)

    def namesakes(path: str) -> Listing:
        are_listed = not named.has_more and fold(typed) in fold(_stem(path))
        return named if are_listed else _files(visit, f"**/{glob.escape(_stem(path))}*")

    return [
        {"title": titles[path], "path": path, "link": _link(source, path, namesakes(path))}
        for path in sorted(titles, key=closeness)[:_MOST]
    ]


def _link(source: str, path: str, namesakes: Listing) -> str:
    """Names outrank titles and aliases, so only files of the same name can draw the link away."""
    resolver, wikilink = Resolver(""), Link("", None, markdown=False)
    for entry in namesakes.results:
        resolver.add(entry.file_path, read_head(entry.file_path, ""))
    # A generated page is sure of its whole path alone, and a listing does not say which are generated.
    may_shorten = not namesakes.has_more and fold(basename(path)) not in (INDEX, LOG)
    # A bare name that two files share would leave a reader in doubt.
    is_shared = sum(fold(_stem(entry.file_path)) == fold(_stem(path)) for entry in namesakes.results) > 1
    targets = [without_note_extension(path)] if is_shared else spellings(source, path, wikilink)
    for target in targets if may_shorten else []:
        if fits_wikilink(target) and resolver.resolve(source, replace(wikilink, target=target)) == path:
            return f"[[{target}]]"
    if fits_wikilink(path):
        return f"[[{path}]]"
    return markdown_link(_stem(path), f"/{path}")


def _files(visit: Visit, pattern: str) -> Listing:
    return visit.ask_here(LIST, glob=pattern, sort="updated_desc", page_size=visit.settings.max_page_size)


def _stem(path: str) -> str:
    return without_note_extension(basename(path))
