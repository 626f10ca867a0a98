"""Exports a project as one JSON document, a file at a time."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from scrubjay.api.journal import Revision
from scrubjay.client.remote import Remote
from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError
from scrubjay.notes.head import read_head
from scrubjay.notes.paths import is_note
from scrubjay.transfer.current import Exported, bytes_of, current
from scrubjay.transfer.disk import Report, no_report, using, written_aside


def export_json(
    remote: Remote,
    project_id: str,
    name: str,
    path: Path,
    overwrite: bool = False,
    report: Report = no_report,
) -> Exported:
    with written_aside(path, overwrite) as opened:
        files = current(remote, project_id).files
        opened.write(_opened({"format": "scrubjay-export", "version": 1, "project": name}) + b', "files": [')
        for number, file in enumerate(files):
            with using(path):
                opened.write(b",\n" if number else b"\n")
                opened.writelines(_entry(file, bytes_of(remote, project_id, file)))
            report("Exported", number + 1, len(files))
        opened.write(b"\n]}\n")
    return Exported(path=str(path), files=len(files))


def _entry(file: Revision, chunks: Iterable[bytes]) -> Iterator[bytes]:
    fields = file.model_dump(include={"id", "file_path", "version", "checksum", "size", "author"})
    fields["updated_at"] = file.at
    if is_note(file.file_path):
        chunks = [data := b"".join(chunks)]
        with suppress(NoteError):
            text = decode(data).text
            head = read_head(file.file_path, text)
            fields |= {"title": head.title, "frontmatter": head.properties, "content": text}
            if text.encode() == data:
                yield _opened(fields) + b"}"
                return
    yield _opened(fields) + b', "content_base64": "'
    rest = b""
    for chunk in chunks:
        rest += chunk
        whole = len(rest) - len(rest) % 3
        yield base64.b64encode(rest[:whole])
        rest = rest[whole:]
    yield base64.b64encode(rest) + b'"}'


def _opened(fields: dict[str, object]) -> bytes:
    """An object without its closing brace."""
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace")[:-1]
