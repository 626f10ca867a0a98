"""bm_write: a new note, or a new body for one that exists."""

from __future__ import annotations

import json
from functools import partial

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import File
from scrubjay.ingest import images, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.saving import already_exists, create, revise
from scrubjay.ingest.store import Store
from scrubjay.notes.claims import require_dates
from scrubjay.notes.compose import overwrite_note
from scrubjay.rpc.v1 import ingest_pb2 as pb


def write(store: Store, request: pb.WriteRequest) -> pb.WriteResponse:
    metadata = json.loads(request.metadata or "{}")
    tags = list(request.tags) if request.has_tags else None
    note_type = request.note_type or None
    require_dates(metadata)
    identifiers.require_whole_note(request.identifier, "overwrite")

    def new(changes: Changeset, path: str) -> tuple[File, str | None]:
        if request.expected_checksum:
            raise Refusal(Code.NOT_FOUND, f"{path} does not exist. Leave out expected_checksum to create it.")
        image, body = images.attach(changes, path, request)
        kind = note_type or (images.caption_type(body, metadata) if image else None)
        return create(
            changes, path, body, title=request.title, note_type=kind, tags=tags, metadata=metadata
        ), image

    def overwritten(changes: Changeset, file: File) -> tuple[File, str | None]:
        targets.require_checksum(file, request.expected_checksum)
        if not request.overwrite:
            raise already_exists(file)
        image, body = images.attach(changes, file.path, request)
        targets.require_changeable(file)
        overwrite = partial(
            overwrite_note,
            content=body,
            title=request.title if request.title not in ("", file.title) else None,
            note_type=note_type,
            tags=tags,
            metadata=metadata,
            limits=store.settings.frontmatter_limits,
        )
        return revise(changes, file, overwrite), image

    def apply(changes: Changeset) -> pb.WriteResponse:
        if request.identifier:
            target = targets.existing_or_new(changes.site, request.identifier)
        else:
            target = targets.for_title(changes.site, request.title, request.directory)
        file, image = new(changes, target) if isinstance(target, str) else overwritten(changes, target)
        return pb.WriteResponse(
            note=file.keys(changes.project),
            action="created" if isinstance(target, str) else "updated",
            warnings=changes.warnings,
            image=image,
        )

    return store.commit(request, pb.WriteResponse, apply)
