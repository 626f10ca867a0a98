"""Which file a tool's write is about, and whether it may be changed."""

from __future__ import annotations

import re
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import FILE_COLUMNS, File, file_at
from scrubjay.catalog.scope import URL_SCHEME, Project, visible_projects
from scrubjay.catalog.tables import files, names
from scrubjay.notes.names import Rank, name_key
from scrubjay.notes.paths import (
    are_twins,
    clean_path,
    default_permalink,
    digest,
    file_name_for,
    fold,
    is_note,
    without_note_extension,
)
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.settings import Settings

_CALLED = (
    select(*FILE_COLUMNS)
    .join(names, names.c.file_id == files.c.id)
    .where(names.c.project_id == bindparam("project"), names.c.key == bindparam("key"))
    .where(names.c.rank == bindparam("rank"))
)
_PLACE_IN_NOTE = re.compile(r"\.(?:md|markdown)#|#\^", re.IGNORECASE)


class Site(NamedTuple):
    """Where a write is looked up: alike for the change itself and for the lookup that precedes it."""

    connection: Connection
    project: Project
    settings: Settings
    scope: Scope


def find(site: Site, identifier: str) -> File | None:
    file = identifiers.find(site.connection, site.project, identifier, to_change=True)
    name = identifiers.normalised(identifier)
    # A note that came from another project may still declare its permalink there.
    if identifier.strip().startswith(URL_SCHEME) and "/" in name and not (file and file.permalink == name):
        _refuse_other_project(site, fold(name.partition("/")[0]))
    return file


def is_path(identifier: str) -> bool:
    name = identifiers.normalised(identifier)
    return "/" in name or is_note(name)


def path_for_identifier(site: Site, identifier: str) -> str | None:
    """Where a missing note would go. A bare title names no place, so a typo in one creates nothing."""
    name, limit = identifiers.normalised(identifier), site.settings.max_path_bytes
    if not is_path(identifier) or name.endswith("/") or _PLACE_IN_NOTE.search(name):
        return None
    path = clean_path(identifiers.without_project(site.connection, site.project, identifier), limit)
    return clean_path(path if is_note(path) else f"{path}.md", limit)


def existing_or_new(site: Site, identifier: str) -> File | str:
    return find(site, identifier) or new_path(site, identifier)


def new_path(site: Site, identifier: str) -> str:
    path = path_for_identifier(site, identifier)
    if path is None:
        raise identifiers.not_found(site.connection, site.project, identifier)
    return path


def path_for_title(title: str, directory: str, settings: Settings) -> str:
    folder = clean_path(directory, settings.max_path_bytes)
    return clean_path(f"{folder}/{file_name_for(title)}", settings.max_path_bytes)


def for_title(site: Site, title: str, directory: str) -> File | str:
    """The note with this title, or the path of the one to create."""
    path = path_for_title(title, directory, site.settings)
    apart = f"{without_note_extension(path)}-{digest(_title_key(title))}.md"
    if existing := file_at(site.connection, site.project, apart):
        return existing
    if existing := file_at(site.connection, site.project, path):
        return (
            clean_path(apart, site.settings.max_path_bytes)
            if _only_share_a_name(title, existing.title)
            else existing
        )
    # `seed-list.md` with the title Seed List is the very note that the caller means.
    twin = twin_of(site, path)
    return twin if twin and name_key(twin.title) == name_key(title) else path


def called(site: Site, name: str, rank: Rank) -> list[File]:
    """In the whole project, so the caller may not be allowed to see them."""
    values = {"project": site.project.id, "key": name_key(name), "rank": rank.value}
    return [File(*row) for row in site.connection.execute(_CALLED, values)]


def twin_of(site: Site, path: str) -> File | None:
    slug = default_permalink(site.project.slug, path).partition("/")[2]
    alike = (file for file in called(site, slug, Rank.SLUG) if site.project.reach.has(file.path_key))
    return next((file for file in alike if are_twins(file.path, path)), None)


def require_changeable(file: File, expected_checksum: str = "") -> None:
    if file.locked:
        raise Refusal(
            Code.LOCKED, f"{file.path} has `locked: true`. A person can unlock it in the file itself."
        )
    require_checksum(file, expected_checksum)


def require_checksum(file: File, expected: str) -> None:
    if expected and expected != file.checksum:
        raise Refusal(
            Code.REVISION_CONFLICT,
            f"{file.path} has changed since that checksum. Read it again, then repeat the change.",
            current_checksum=file.checksum,
        )


def require_note(file: File) -> None:
    if not is_note(file.path):
        raise Refusal(Code.INVALID_ARGUMENT, f"{file.path} is not a Markdown note, so tools cannot edit it.")


def _refuse_other_project(site: Site, prefix: str) -> None:
    if site.project.is_called(prefix):
        return
    for other in visible_projects(site.connection, site.scope):
        if other.is_called(prefix):
            message = f"That URL is in project {other.name}, not {site.project.name}. Give that project."
            raise Refusal(Code.NOT_FOUND, message)


def _only_share_a_name(title: str, other: str) -> bool:
    """Whether two titles met at one file only because a file name cannot hold all of one of them."""
    name = _title_key(file_name_for(title))
    return _title_key(title) != _title_key(other) and (
        name != _title_key(title) or name == _title_key(file_name_for(other))
    )


def _title_key(title: str) -> str:
    return fold(without_note_extension(" ".join(title.split())))
