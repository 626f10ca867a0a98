"""Stores a write's image beside its note, which becomes its caption."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from sqlalchemy import select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import IN_PROJECT, File, file_at
from scrubjay.catalog.reach import is_under
from scrubjay.catalog.tables import files, revisions
from scrubjay.ingest import folders
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import describe
from scrubjay.notes import edits
from scrubjay.notes.head import read_head
from scrubjay.notes.images import CAPTION_TYPE, embed, has_embed, is_image
from scrubjay.notes.paths import clean_path, fold, parent_of, without_note_extension
from scrubjay.rpc.v1.ingest_pb2 import NewImage, WriteRequest


def attach(changes: Changeset, note_path: str, request: WriteRequest) -> tuple[str | None, str]:
    """The path of the request's image, if it has one, and its content with the image embedded on top."""
    if not request.HasField("new_image"):
        return None, request.content
    changes.project.reach.require(note_path)
    spelled = folders.respell(changes.connection, changes.project, note_path)
    file = _stored(changes, spelled, request.new_image)
    relative = file.path.split("/", spelled.count("/"))[-1]
    # A caption that was read, and is written back with its image.
    if has_embed(request.content, relative):
        return file.path, request.content
    alt_text = request.title or read_head(note_path, "").title
    return file.path, edits.prepend(request.content, f"{embed(alt_text, relative)}\n\n")


def caption_type(content: str, metadata: Mapping[str, object]) -> str | None:
    """Unless the note is given a type of its own."""
    return None if "type" in metadata or "type" in read_head("note.md", content).properties else CAPTION_TYPE


def _stored(changes: Changeset, note_path: str, image: NewImage) -> File:
    """An image that is there already is never replaced, since other notes may embed it."""
    checksum = hashlib.sha256(image.data).hexdigest()
    if same := _with_bytes(changes, parent_of(note_path), checksum):
        return same
    for name in image_paths(note_path, checksum, image.extension):
        path = clean_path(name, changes.settings.max_path_bytes)
        if not file_at(changes.connection, changes.project, path):
            return changes.create(describe(path, image.data, changes.settings))
    raise Refusal(Code.ALREADY_EXISTS, f"{path} is another image. Choose another title.", file_path=path)


def image_paths(note_path: str, checksum: str, extension: str) -> list[str]:
    """Where a new image goes, and where if that is taken."""
    stem = without_note_extension(note_path)
    return [f"{stem}{extension}", f"{stem}-{checksum[:8]}{extension}"]


def _with_bytes(changes: Changeset, folder: str, checksum: str) -> File | None:
    """Only in the note's folder or beneath: whoever may read the note may see those, and know their names."""
    ever_had = select(revisions.c.file_id).where(
        revisions.c.project_id == changes.project.id, revisions.c.checksum == checksum
    )
    same = changes.project.reach.narrow(IN_PROJECT).where(
        files.c.id.in_(ever_had), files.c.checksum == checksum
    )
    if folder:
        same = same.where(is_under(files.c.path_key, fold(folder)))
    rows = changes.connection.execute(same.order_by(files.c.path_key), {"project_id": changes.project.id})
    return next((File(*row) for row in rows.all() if is_image(row.path)), None)
