"""A file's own bytes, sent so that nothing in them can run."""

from __future__ import annotations

import posixpath
from itertools import chain
from urllib.parse import quote

from starlette.responses import Response, StreamingResponse

from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()

_SAFE_PICTURES = {
    **{f".{name}": f"image/{name}" for name in ("avif", "bmp", "gif", "jpeg", "png", "webp")},
    ".jpg": "image/jpeg",
    ".ico": "image/x-icon",
}
# In an <img>, an SVG runs no script and loads nothing. Opened by itself it could, so it is then a download.
_TYPES = {**_SAFE_PICTURES, ".svg": "image/svg+xml"}
_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


@pages.get("/n/{note}/raw")
def raw(visit: Visit) -> Response:
    file = visit.enter_note(include_content=False)
    name = posixpath.basename(file.file_path)
    extension = posixpath.splitext(name)[1].lower()
    disposition = "inline" if extension in _SAFE_PICTURES else "attachment"
    headers = {
        "Content-Security-Policy": _POLICY,
        "Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name, safe='')}",
        # The browser asks each time, so that access ends when it is taken away. A move changes the version.
        "Cache-Control": "private, no-cache",
        "ETag": f'"{file.version}-{file.checksum}"',
    }
    if headers["ETag"] in visit.request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    chunks = visit.operations.download(visit.project.id, file.checksum)
    # A refusal must come before the status line does.
    first = next(chunks, b"")
    media_type = _TYPES.get(extension, "application/octet-stream")
    return StreamingResponse(chain([first], chunks), headers=headers, media_type=media_type)
