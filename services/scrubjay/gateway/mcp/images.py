"""bm_read's image content."""

from __future__ import annotations

from base64 import b64encode

import mcp_types as types

from scrubjay.api.reading import Note
from scrubjay.gateway.images import shown
from scrubjay.gateway.operations import Operations
from scrubjay.notes.errors import NoteError


def image_content(operations: Operations, file: Note) -> list[types.ImageContent]:
    """The file's warnings then say what was done to the image, or why there is none."""
    try:
        image = shown(operations.download(file.project, file.checksum))
    except NoteError as error:
        file.warnings.append(str(error))
        return []
    file.warnings = file.other_warnings()
    if image.size != image.stored_size:
        stored, now = (f"{width}x{height}" for width, height in (image.stored_size, image.size))
        file.warnings.append(f"The image is scaled from {stored} to {now}.")
    return [types.ImageContent(data=b64encode(image.data).decode(), mime_type=image.mime_type)]
