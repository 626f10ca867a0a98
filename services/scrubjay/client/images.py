"""Reads the image that a write names by its path. A server never opens a caller's path."""

from __future__ import annotations

import os
import stat
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.writing import MAX_IMAGE_BYTES, image_too_large
from scrubjay.notes.errors import NoteError, TooLarge
from scrubjay.notes.pixels import checked_extension

_NO_WAITING = getattr(os, "O_NONBLOCK", 0)


def read_image(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that take the place of `image_path`. Only an image leaves this machine."""
    if arguments.get("image"):
        raise Refusal(Code.INVALID_ARGUMENT, "Give image or image_path, not both.")
    path = Path(str(arguments["image_path"]))
    # A `~name` that is no user's home is a name like any other.
    with suppress(RuntimeError):
        path = path.expanduser()
    try:
        data = _regular_file(path)
        checked_extension(data)
    except OSError as error:
        raise Refusal(Code.NOT_FOUND, f"{path} cannot be read: {error.strerror}.") from None
    except NoteError as error:
        code = Code.TOO_LARGE if isinstance(error, TooLarge) else Code.INVALID_ARGUMENT
        raise Refusal(code, f"{path}: {error}") from None
    is_named = str(arguments.get("title") or "").strip() or arguments.get("identifier")
    title = {} if is_named else {"title": path.stem}
    return {"image": b64encode(data).decode(), "image_path": None, **title}


def _regular_file(path: Path) -> bytes:
    missing = Refusal(Code.NOT_FOUND, f"There is no file {str(path.absolute())!r}.")
    # Merely opening a device may set it going.
    if not path.is_file():
        raise missing
    # The name may have been given to a pipe since, and opening that would wait for ever.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _NO_WAITING)) as file:
        found = os.fstat(file.fileno())
        if not stat.S_ISREG(found.st_mode):
            raise missing
        if found.st_size > MAX_IMAGE_BYTES:
            raise image_too_large()
        # The kernel's streams under /proc pass for regular files, but have no size.
        return file.read(found.st_size)
