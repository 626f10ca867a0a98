"""Reads the image that a write names by its path. A server never opens a caller's path."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.writing import MAX_IMAGE_BYTES, image_too_large
from scrubjay.notes.errors import NoteError
from scrubjay.notes.pixels import extension_of


def read_image(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that take the place of `image_path`. Only an image leaves this machine."""
    if arguments.get("image"):
        raise Refusal(Code.INVALID_ARGUMENT, "Give image or image_path, not both.")
    path = Path(str(arguments["image_path"]))
    # A `~name` that is no user's home is a name like any other.
    with suppress(RuntimeError):
        path = path.expanduser()
    try:
        # Opening a pipe would wait for ever.
        if not path.is_file():
            raise Refusal(Code.NOT_FOUND, f"There is no file {str(path.absolute())!r}.")
        with path.open("rb") as file:
            data = file.read(MAX_IMAGE_BYTES + 1)
        if len(data) > MAX_IMAGE_BYTES:
            raise image_too_large()
        extension_of(data)
    except OSError as error:
        raise Refusal(Code.NOT_FOUND, f"{path} cannot be read: {error.strerror}.") from None
    except NoteError as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"{path}: {error}") from None
    title = {} if arguments.get("title") or arguments.get("identifier") else {"title": path.stem}
    return {"image": b64encode(data).decode(), "image_path": None, **title}
