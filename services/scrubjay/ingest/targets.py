"""Which file a tool's write is about, and whether it may be changed."""

from __future__ import annotations

from sqlalchemy import Connection

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import URL_SCHEME, Project
from scrubjay.ingest import folders
from scrubjay.notes.paths import clean_path, file_name_for, is_note
from scrubjay.runtime.settings import Settings


def path_for_title(title: str, directory: str, settings: Settings) -> str:
    folder = clean_path(directory, settings.max_path_bytes)
    return clean_path(f"{folder}/{file_name_for(title)}", settings.max_path_bytes)


def path_for_identifier(
    connection: Connection, project: Project, identifier: str, settings: Settings
) -> str | None:
    """Where a missing note would go. A bare title names no place, so a typo in one creates nothing."""
    typed = identifier.strip().removeprefix(URL_SCHEME)
    if typed.endswith("/") or ("/" not in typed and not is_note(typed)):
        return None
    path = clean_path(typed, settings.max_path_bytes)
    first, _, rest = path.partition("/")
    if rest and first == project.slug and not folders.folder_at(connection, project, first):
        path = rest
    return clean_path(path if is_note(path) else f"{path}.md", settings.max_path_bytes)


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
