"""The generated pages that may name a file, for a purge of it."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from sqlalchemy import select

from scrubjay.catalog.files import File
from scrubjay.catalog.tables import revisions
from scrubjay.catalog.values import batches
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.past.revisions import HAS_BYTES
from scrubjay.notes.encoding import plain_text
from scrubjay.notes.generated import PAGE_NAMES, is_generated
from scrubjay.runtime.blobs import MissingBlob


def pages_above(changes: Changeset, file: File) -> dict[str, set[str]]:
    """By id, the checksums of each page's generated versions in any folder that the file was ever beneath."""
    connection, in_project = changes.connection, revisions.c.project_id == changes.project.id
    places = connection.scalars(select(revisions.c.path_key).where(revisions.c.file_id == file.id).distinct())
    keys = {str(up / name) for key in places for up in PurePosixPath(key).parents for name in PAGE_NAMES}
    versions = select(revisions.c.file_id, revisions.c.path, revisions.c.checksum).distinct()
    versions = versions.where(in_project, revisions.c.file_id != file.id, HAS_BYTES)
    pages = defaultdict[str, set[str]](set)
    for batch in batches(keys):
        for page_id, path, checksum in connection.execute(
            versions.where(revisions.c.path_key.in_(batch))
        ).all():
            with suppress(MissingBlob):
                if is_generated(path, plain_text(changes.read(checksum))):
                    pages[page_id].add(checksum)
    return pages
