"""Links that lead nowhere, and the file that each probably meant."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from posixpath import basename, splitext
from typing import NamedTuple

from sqlalchemy import Connection, select

from scrubjay.catalog.files import File
from scrubjay.catalog.tables import revisions
from scrubjay.notes.link_syntax import LINKS_TO, Link, wikilink_type
from scrubjay.notes.names import link_keys, name_key, suffixes
from scrubjay.notes.paths import is_note, skeleton, without_note_extension
from scrubjay.search.link_map import LinkMap

_TYPO_LENGTHS = range(5, 61)
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,5}")
_PLACEHOLDER = re.compile(r"\{\{|<%|\$\{")

# By a name, the id of the file that has it.
_Index = dict[str, str]
_SEVERAL = ""


class Broken(NamedTuple):
    source: File
    link: Link
    meant: File | None = None
    reason: str = ""

    @property
    def is_certain(self) -> bool:
        return self.reason in ("renamed", "spelling")

    @property
    def is_attachment(self) -> bool:
        is_media = wikilink_type(self.link.target, LINKS_TO, embed=True) is None
        return is_media or not (self.link.type or is_note(self.link.target))


def broken_links(connection: Connection, link_map: LinkMap) -> list[Broken]:
    guesser = _Guesser(connection, link_map)
    unresolved = {
        (source.id, link.target, link.markdown): (source, link)
        for source, link, target in reversed(link_map.links)
        if target is None and source.id in link_map.notes and _means_a_file(link)
    }
    found = (guesser.guess(source, link) for source, link in unresolved.values())
    return sorted(found, key=lambda each: (each.source.path_key, each.link.line, each.link.target))


def _means_a_file(link: Link) -> bool:
    """`/about` and `docs/` are a web site's paths, and a template's link is not written yet."""
    has_extension = _EXTENSION.fullmatch(splitext(link.target)[1]) is not None
    return bool(link.type or has_extension) and not _PLACEHOLDER.search(link.target)


class _Guesser:
    def __init__(self, connection: Connection, link_map: LinkMap) -> None:
        self._connection, self._map = connection, link_map

    def guess(self, source: File, link: Link) -> Broken:
        keys = link_keys(source.path, link)
        written = [without_note_extension(key) for key in (keys.key, keys.near_key) if key] if keys else []
        name = skeleton(without_note_extension(basename(link.target)))
        ways: dict[str, Callable[[], set[str]]] = {
            "renamed": lambda: _among(self._former, written),
            "spelling": lambda: _among(self._spellings, map(skeleton, written)),
            "folder": lambda: _among(self._spellings, [name]),
            "typo": lambda: _among(self._typos, _near(name)),
        }
        for reason, candidates in ways.items():
            ids = candidates()
            if _SEVERAL in ids or len(ids) > 1:
                break
            if ids:
                meant = self._map.files.get(ids.pop())
                return Broken(source, link, meant, reason if meant else "deleted")
        return Broken(source, link)

    @cached_property
    def _former(self) -> _Index:
        """The names that files have had, deleted ones too."""
        project = self._map.project
        paths = select(revisions.c.file_id, revisions.c.path).where(revisions.c.project_id == project.id)
        rows = self._connection.execute(paths.where(project.reach.clause(revisions.c.path_key)).distinct())
        files = self._map.files
        return _index(
            (name_key(name), file_id)
            for file_id, path in rows
            if file_id not in files or files[file_id].path != path
            for name in _endings(path)
        )

    @cached_property
    def _spellings(self) -> _Index:
        """A file's name wins over another's title, as it does for a link."""
        files = self._map.files.values()
        titles = _index((skeleton(file.title), file.id) for file in files)
        return titles | _index((skeleton(name), file.id) for file in files for name in _endings(file.path))

    @cached_property
    def _typos(self) -> _Index:
        notes = self._map.all_notes.values()
        return _index((near, file.id) for file in notes for near in _near(skeleton(_endings(file.path)[0])))


def _endings(path: str) -> list[str]:
    return suffixes(without_note_extension(path))


def _near(name: str) -> Iterator[str]:
    """Two names that are one slip apart have one of these in common. Another digit is no slip."""
    if len(name) in _TYPO_LENGTHS:
        yield name
        yield from (name[:at] + name[at + 1 :] for at, letter in enumerate(name) if not letter.isdigit())


def _index(named: Iterable[tuple[str, str]]) -> _Index:
    index: _Index = {}
    for name, file_id in named:
        index[name] = file_id if index.get(name, file_id) == file_id else _SEVERAL
    return index


def _among(index: _Index, names: Iterable[str]) -> set[str]:
    return {index[name] for name in names if name in index}
