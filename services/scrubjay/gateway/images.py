"""The image that comes with a write, and the one that a read shows.

Pillow is imported late, since most servers start and run without meeting an image.
"""

from __future__ import annotations

import re
from base64 import b64decode
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.writing import MAX_IMAGE_BYTES, Write, image_too_large
from scrubjay.gateway import journal
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.notes.errors import TooLarge
from scrubjay.rpc.v1.ingest_pb2 import LocateRequest, NewImage
from scrubjay.runtime.errors import refusing_bad_notes

if TYPE_CHECKING:
    from scrubjay.notes.pixels import Shown

_CHECKSUM = re.compile(r"[0-9a-f]{64}")
_DATA_URL = re.compile(r"\Adata:[^,]{0,200};base64,")


def given_image(backend: Backend, caller: Caller, arguments: Write) -> NewImage | None:
    """It is decoded first, so that whatever is stored can be shown."""
    if arguments.image_path:
        raise Refusal(
            Code.INVALID_ARGUMENT,
            "The server reads no paths: image_path works through `scrubjay mcp`, the SDK and the command "
            "line. Give the bytes in `image`, as base64.",
        )
    if arguments.image is None:
        return None
    from scrubjay.notes import pixels

    if _CHECKSUM.fullmatch(arguments.image):
        chunks = journal.download(backend, caller, _project_of(backend, caller, arguments), arguments.image)
        data = _past(MAX_IMAGE_BYTES, chunks)
    else:
        data = _decoded(arguments.image)
    if len(data) > MAX_IMAGE_BYTES:
        raise image_too_large()
    with refusing_bad_notes():
        return NewImage(data=data, extension=pixels.checked_extension(data))


def shown(chunks: Iterable[bytes]) -> Shown:
    """Raises `NoteError` with the reason why it cannot be."""
    from scrubjay.notes import pixels

    data = _past(pixels.MOST_READ_BYTES, chunks)
    if len(data) > pixels.MOST_READ_BYTES:
        raise TooLarge(f"The image has over {pixels.MOST_READ_BYTES:,} bytes. Scale it down.")
    return pixels.shown(data)


def _project_of(backend: Backend, caller: Caller, arguments: Write) -> str:
    """A memory:// identifier may be all that names it."""
    if arguments.project or not arguments.identifier:
        return arguments.project or ""
    lookup = LocateRequest(scope=caller.scope, identifier=arguments.identifier)
    return backend.ingest.call(backend.ingest.stub.Locate, lookup).project_id


def _decoded(text: str) -> bytes:
    """Wrapped in lines, unpadded or in the URL-safe alphabet, it is still base64."""
    bare = "".join(_DATA_URL.sub("", text.strip()).split()).rstrip("=")
    try:
        return b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raise Refusal(
            Code.INVALID_ARGUMENT,
            "image is neither base64 nor the checksum of an upload. For a file, give image_path.",
        ) from None


def _past(limit: int, chunks: Iterable[bytes]) -> bytes:
    """All of the bytes, or enough to tell that there are too many."""
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limit:
            break
    return bytes(data)
