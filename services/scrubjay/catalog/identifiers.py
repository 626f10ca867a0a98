"""Turns what a caller typed into one file. Near names are suggested, never acted on."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import chain
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from sqlalchemy import Connection, bindparam, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import FILE_COLUMNS, File, files_with_ids
from scrubjay.catalog.scope import URL_SCHEME, Project
from scrubjay.catalog.tables import files, folders, names
from scrubjay.notes.facts import FACT_ID
from scrubjay.notes.names import Rank, name_key
from scrubjay.notes.paths import fold, is_note, without_note_extension

T = TypeVar("T")

CITED_LINES = re.compile(r"#L(\d{1,9})(?:-L(\d{1,9}))?$")
_LINK_TO_A_PART = re.compile(r"\[\[[^|]*#.*\]\]", re.DOTALL)
_ROOT = re.compile(r"\A(?:\.?/)+")
# What `_preference` gives a permalink, exact or not.
_BY_PERMALINK = (1, 3)

_NAMED = (
    select(names.c.rank, *FILE_COLUMNS)
    .join(files, files.c.id == names.c.file_id)
    .where(names.c.project_id == bindparam("project_id"), names.c.key == bindparam("key"))
    .where(names.c.rank != Rank.SLUG.value)
    .order_by(names.c.rank, names.c.depth, names.c.path_key)
    .limit(200)
)


class _Spelling(NamedTuple):
    text: str
    # It starts at the project's root, so it is no title, file name or alias.
    anchored: bool


def resolve(connection: Connection, project: Project, identifier: str) -> File:
    file = find(connection, project, identifier)
    if file is None:
        raise not_found(connection, project, identifier)
    return file


def find(connection: Connection, project: Project, identifier: str, to_change: bool = False) -> File | None:
    if len(identifier) == 16:
        with_id = files_with_ids(connection, [identifier]).get(identifier)
        if with_id and with_id.project_id == project.id and project.reach.has(with_id.path_key):
            return with_id
    named = project.reach.narrow(_NAMED)
    for spelling, anchored in _spellings(connection, project, identifier, to_change):
        key = name_key(spelling)
        by_preference: dict[int, dict[str, File]] = {}
        for rank, *columns in connection.execute(named, {"project_id": project.id, "key": key}):
            file = File(*columns)
            if to_change and is_note(key):
                fits = key == name_key(file.path)
            elif anchored:
                fits = rank in (Rank.PATH, Rank.PERMALINK)
            else:
                # `a/Plan` is a path from the root, so `old/a/Plan.md` is another file.
                fits = rank != Rank.FILE_NAME or "/" not in key
            if fits:
                by_preference.setdefault(_preference(file, Rank(rank), spelling), {})[file.path] = file
        if by_preference:
            return only(identifier, _best(by_preference, key, to_change))
    return None


def require_whole_note(identifier: str, verb: str) -> None:
    """Whoever names a fact, a heading or some lines does not mean all of their note."""
    typed = identifier.strip()
    if FACT_ID.search(typed) or CITED_LINES.search(typed) or _LINK_TO_A_PART.fullmatch(typed):
        raise Refusal(
            Code.INVALID_ARGUMENT,
            f"{typed[:200]!r} names a part of a note, and this would {verb} all of it. "
            "Give the note's path if you mean that, or change the part with bm_edit.",
        )


def matching(connection: Connection, project: Project, pattern: str) -> Iterator[File]:
    """The files whose path or permalink matches a glob, where `*` also crosses folders."""
    for spelling in _spellings(connection, project, pattern):
        found = _matching(connection, project, spelling.text)
        if first := next(found, None):
            return chain([first], found)
    return iter(())


def _matching(connection: Connection, project: Project, pattern: str) -> Iterator[File]:
    glob = name_key(pattern).replace("[", "[[]")
    start = name_key(pattern).replace("?", "*").partition("*")[0]
    candidates = (
        select(names.c.key, *FILE_COLUMNS)
        .join(files, files.c.id == names.c.file_id)
        .where(names.c.project_id == project.id, names.c.rank.in_([Rank.PATH.value, Rank.PERMALINK.value]))
        .where(names.c.key >= start, names.c.key < f"{start}\U0010ffff")
        .order_by(names.c.path_key)
    )
    previous = None
    for key, *columns in connection.execute(project.reach.narrow(candidates)):
        file = File(*columns)
        if file.id != previous and fnmatchcase(key, glob):
            previous = file.id
            yield file


def not_found(connection: Connection, project: Project, identifier: str) -> Refusal:
    name = name_key(without_note_extension(normalised(identifier).rstrip("/").rpartition("/")[2]))
    alike = select(files.c.title_key, files.c.path).where(
        files.c.project_id == project.id,
        files.c.title_key >= name[:2],
        files.c.title_key <= (f"{name[:2]}\U0010ffff" if name[1:] else name),
    )
    paths = dict(connection.execute(project.reach.narrow(alike).limit(500)).all())
    near = [paths[title] for title in difflib.get_close_matches(name[:200], paths)]
    hint = f"Near names: {', '.join(near)}." if near else "Find it with bm_search or bm_list."
    return Refusal(
        Code.NOT_FOUND, f"Nothing in project {project.name} is called {identifier[:200]!r}. {hint}"
    )


def normalised(identifier: str) -> str:
    """Without the marks of a URL, a wikilink or a citation."""
    return _forms(identifier)[-1]


def without_project(connection: Connection, project: Project, identifier: str) -> str:
    """The normalised path. Outside a URL, a folder that is named like the project is that folder."""
    path = _ROOT.sub("", normalised(identifier))
    rest = _after_project(project, path)
    return rest if rest and not _starts_in_folder(connection, project, identifier, path) else path


def _forms(identifier: str) -> list[str]:
    """As typed first: a name may really hold a `#` or a `%`."""
    typed = identifier.strip()
    forms = [typed.removeprefix(URL_SCHEME)]
    forms.append(CITED_LINES.sub("", forms[0]))
    if typed.startswith(URL_SCHEME):
        forms.append(unquote(forms[-1]).replace("\0", ""))
    if typed.startswith("[[") and typed.endswith("]]"):
        forms.append(typed[2:-2].partition("|")[0].partition("#")[0].strip())
    return forms


def _spellings(
    connection: Connection, project: Project, identifier: str, to_change: bool = False
) -> Iterator[_Spelling]:
    is_url = identifier.strip().startswith(URL_SCHEME)
    may_be_title = is_url and not to_change
    for form in dict.fromkeys(_forms(identifier)):
        path = _ROOT.sub("", form)
        rest = _after_project(project, path)
        if is_url and path == form and is_note(rest):
            # A URL starts with its project, even where a folder has the same name.
            yield _Spelling(rest, anchored=True)
        yield _Spelling(path, anchored=path != form)
        if rest and not (
            to_change and is_note(path) and _starts_in_folder(connection, project, identifier, path)
        ):
            yield _Spelling(rest, anchored=not may_be_title)


def _after_project(project: Project, path: str) -> str:
    first, _, rest = path.partition("/")
    if project.is_called(first):
        return rest
    second, _, rest = rest.partition("/")
    return rest if fold(first) == project.workspace and project.is_called(second) else ""


def _starts_in_folder(connection: Connection, project: Project, identifier: str, path: str) -> bool:
    key = fold(path.partition("/")[0])
    if identifier.strip().startswith(URL_SCHEME) or not project.reach.shows_folder(key):
        return False
    folder = select(folders.c.path).where(folders.c.project_id == project.id, folders.c.path_key == key)
    return connection.scalar(folder) is not None


def _preference(file: File, rank: Rank, spelling: str) -> int:
    """A path or permalink exactly as a reply gave it always finds its own file."""
    if name_key(spelling) == name_key(file.path):
        return 0
    if spelling == file.permalink:
        return 1
    return {Rank.PATH: 2, Rank.PERMALINK: 3, Rank.TITLE: 4, Rank.FILE_NAME: 4, Rank.ALIAS: 5}[rank]


def _best(by_preference: dict[int, dict[str, File]], key: str, to_change: bool) -> dict[str, File]:
    """Any note may declare any permalink. That must not draw to it a change that is meant for another."""
    best = by_preference[min(by_preference)]
    is_path = any(key in (name_key(path), name_key(without_note_extension(path))) for path in best)
    if to_change and min(by_preference) in _BY_PERMALINK and not is_path:
        return {path: file for named in by_preference.values() for path, file in named.items()}
    return best


def only(identifier: str, by_path: dict[str, T]) -> T:
    if len(by_path) > 1:
        paths = sorted(by_path)[:20]
        message = f"{identifier[:200]!r} names several files: {', '.join(paths)}. Give the path of one."
        raise Refusal(Code.AMBIGUOUS, message, paths=paths)
    return next(iter(by_path.values()))
