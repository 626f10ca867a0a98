"""A file's bytes, with what the catalog records about them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError
from scrubjay.notes.head import Head, read_head
from scrubjay.notes.links import Link, find_links
from scrubjay.notes.paths import is_note
from scrubjay.notes.schemas.labels import Label, label_of
from scrubjay.runtime.settings import Settings


class Content(NamedTuple):
    path: str
    checksum: str
    size: int
    head: Head
    links: list[Link]
    label: Label
    # None when the blob store has the bytes already.
    unstored: bytes | None


def describe(path: str, data: bytes, settings: Settings) -> Content:
    require_size(path, len(data), settings)
    try:
        text = decode(data).text if is_note(path) else ""
    except NoteError:
        # It is stored all the same, and `status` names it once parse has seen it.
        text = ""
    head = read_head(path, text, settings.frontmatter_limits)
    checksum = hashlib.sha256(data).hexdigest()
    return Content(path, checksum, len(data), head, find_links(text, head), label_of(text, head), data)


def describe_stored(
    path: str, checksum: str, size: int, read: Callable[[str], bytes], settings: Settings
) -> Content:
    """Bytes that the project already holds, as they would be at `path`. Only a note's are read."""
    require_size(path, size, settings)
    if is_note(path):
        return describe(path, read(checksum), settings)._replace(unstored=None)
    head = read_head(path, "")
    return Content(path, checksum, size, head, [], label_of("", head), None)


def require_size(path: str, size: int, settings: Settings) -> None:
    kind = "note" if is_note(path) else "file"
    limit = settings.max_note_bytes if is_note(path) else settings.max_file_bytes
    if size > limit:
        raise Refusal(
            Code.TOO_LARGE,
            f"{path} takes at least {size:,} bytes, and a {kind} may have {limit:,}. "
            f"Split it, or raise SCRUBJAY_MAX_{kind.upper()}_BYTES.",
        )
