"""Each folder's index.md and log.md, in the form that Open Knowledge Format gives them.

A page depends only on what is, or was, beneath its folder. So whoever may read the page may know all that it
names, and a key that is limited to the folder renders the same bytes as one that is not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from scrubjay.api.journal import Revision
from scrubjay.client.sync.names import join, name_of, parents
from scrubjay.notes.generated import INDEX, LOG, has_page_name
from scrubjay.notes.head import Head
from scrubjay.notes.link_syntax import escaped, markdown_link
from scrubjay.notes.masked import mask_path
from scrubjay.notes.paths import fold, is_note, parent_of
from scrubjay.notes.secrets import mask

MOST_LOG_ENTRIES = 500
_LONGEST_WORDS = 200
_KINDS = {"created": "Creation", "updated": "Update", "moved": "Move", "deleted": "Deletion"}


class Listed(NamedTuple):
    """A present file that is no generated page."""

    id: str
    path: str
    title: str
    description: str

    @classmethod
    def of(cls, file_id: str, path: str, head: Head) -> Listed:
        description = head.properties.get("description")
        return cls(file_id, path, _short(head.title), _short(description if type(description) is str else ""))


class _Place(NamedTuple):
    path: str
    is_purged: bool


class _Event(NamedTuple):
    kind: str
    # Where the note was at that time.
    path: str


# By day and file id.
_Events = dict[tuple[str, str], _Event]


def render_pages(files: Collection[Listed], revisions: Iterable[Revision]) -> dict[str, str]:
    """By path, and not yet sealed: both pages of each folder that has a note somewhere beneath it."""
    folders = folder_spellings(file.path for file in files if is_note(file.path))
    children, subfolders = defaultdict[str, list[Listed]](list), defaultdict[str, list[str]](list)
    for file in sorted(files, key=lambda file: (fold(file.title), file.path)):
        children[fold(parent_of(file.path))].append(file)
    own_pages = {fold(file.path): file.path for file in files if has_page_name(file.path)}
    for key in sorted(filter(None, folders)):
        index = join(folders[key], INDEX)
        subfolders[parent_of(key)].append(own_pages.get(fold(index), index))
    by_id = {file.id: file for file in files}
    events, pages = _events(revisions, by_id), {}
    for key, folder in folders.items():
        pages[join(folder, INDEX)] = _index(key, subfolders[key], children[key])
        pages[join(folder, LOG)] = _log(key, events[key], by_id)
    return pages


def folder_spellings(paths: Iterable[str]) -> dict[str, str]:
    """By its key, each folder above these files. A project ignores case, so one may be spelled two ways."""
    spellings: dict[str, str] = {}
    for path in sorted(paths):
        for folder in reversed([*parents(path)]):
            spellings.setdefault(
                fold(folder), join(spellings.get(fold(parent_of(folder)), ""), name_of(folder))
            )
    return spellings


def _index(folder: str, indexes: list[str], files: list[Listed]) -> str:
    sections = {
        "Folders": [_link(name_of(parent_of(path)), folder, path) for path in indexes],
        "Notes": [_entry(folder, file) for file in files if is_note(file.path)],
        "Files": [_entry(folder, file) for file in files if not is_note(file.path)],
    }
    return "\n".join(_section(f"# {name}", entries) for name, entries in sections.items() if entries)


def _entry(folder: str, file: Listed) -> str:
    return _link(file.title, folder, file.path) + (
        f" - {escaped(file.description)}" if file.description else ""
    )


def _log(folder: str, events: _Events, files: dict[str, Listed]) -> str:
    def line(file_id: str, event: _Event) -> str:
        if file := _beneath(folder, files.get(file_id)):
            return f"**{event.kind}**: {_link(file.title, folder, file.path)}"
        return f"**{event.kind}**: {escaped(mask_path(_inside(folder, event.path)))}"

    # Within a day by path, since the order in which a folder's files arrive is chance.
    by_path = sorted(events.items(), key=lambda item: (fold(item[1].path), item[1].kind))
    latest = sorted(by_path, key=lambda item: item[0][0], reverse=True)[:MOST_LOG_ENTRIES]
    days = [
        _section(f"## {day}", [line(file_id, event) for (_, file_id), event in of_day])
        for day, of_day in groupby(latest, key=lambda item: item[0][0])
    ]
    cut = [f"The latest {len(latest):,} of {len(events):,} entries.\n"] if len(latest) < len(events) else []
    return "\n".join(["# Log\n", *cut, *days])


def _events(revisions: Iterable[Revision], files: dict[str, Listed]) -> defaultdict[str, _Events]:
    """By folder key. A note has one a day: its last, though edits and moves do not hide its creation."""
    events, places = defaultdict[str, _Events](dict), dict[str, _Place]()
    for revision in revisions:
        before = places.pop(revision.id, None)
        # A purged revision has no checksum.
        now, key = _Place(revision.file_path, not revision.checksum), (revision.at[:10], revision.id)
        if revision.action != "deleted":
            places[revision.id] = now
        for folder, kind, seen in _as_folders_see(before, now, _KINDS[revision.action]):
            is_page = has_page_name(seen.path) and not _beneath(folder, files.get(revision.id))
            if is_note(seen.path) and not (seen.is_purged or is_page):
                earlier = events[folder].get(key)
                is_new = earlier and earlier.kind == "Creation" and kind != "Deletion"
                events[folder][key] = _Event("Creation" if is_new else kind, seen.path)
    return events


def _beneath(folder: str, file: Listed | None) -> Listed | None:
    return file if file and folder in parents(fold(file.path)) else None


def _as_folders_see(before: _Place | None, now: _Place, kind: str) -> Iterator[tuple[str, str, _Place]]:
    """To a folder, a move into it is a creation, and a move out of it a deletion."""
    here = {*parents(fold(now.path))}
    there = {*parents(fold(before.path))} if before else set()
    for folder in here:
        yield folder, "Creation" if kind == "Move" and folder not in there else kind, now
    if before:
        yield from ((folder, "Deletion", before) for folder in there - here)


def _section(heading: str, entries: list[str]) -> str:
    return "".join([f"{heading}\n\n", *(f"* {entry}\n" for entry in entries)])


def _link(words: str, folder: str, path: str) -> str:
    return markdown_link(words, _inside(folder, path))


def _inside(folder: str, path: str) -> str:
    return path.split("/", folder.count("/") + 1)[-1] if folder else path


def _short(words: str) -> str:
    """A page is a second place that a secret would have to be removed from."""
    words = " ".join(mask(words).split())
    return words if len(words) <= _LONGEST_WORDS else f"{words[: _LONGEST_WORDS - 1]}…"
