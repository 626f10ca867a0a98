"""Stores a document, and writes its text as a note beside it. The server does the extracting."""

from __future__ import annotations

import csv
import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from scrubjay.api.base import Warned
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.finding import CHUNKS, Chunks
from scrubjay.api.health import RESCAN, Rescan
from scrubjay.api.journal import COMMIT, Commit, FileChange
from scrubjay.api.projects import Project
from scrubjay.api.reading import READ, Note, Read
from scrubjay.client.sdk import Client
from scrubjay.client.sync.files import Chunks as FileChunks
from scrubjay.notes.derived import derived_note, is_as_written, source_checksum
from scrubjay.notes.extracted import literal
from scrubjay.notes.formats import Format, format_of
from scrubjay.notes.paths import fold
from scrubjay.notes.tables import csv_rows
from scrubjay.transfer.disk import using


class ImportedDocument(Warned):
    action: Literal["created", "updated", "unchanged"]
    source: str
    file_path: str

    def as_text(self) -> str:
        return self.with_warnings([f"{self.action.capitalize()}: {self.file_path}, from {self.source}"])


@dataclass(frozen=True)
class DocumentImport:
    client: Client
    project: Project
    # In the project.
    path: str
    # The file to store there. Without one, the project has it.
    local: Path | None
    timeout: float
    # Whether `local` lies in a folder that `cloud sync` keeps in step with the project.
    is_synced: bool = False

    def run(self) -> ImportedDocument:
        if not (format := format_of(self.path)):
            raise Refusal(
                Code.INVALID_ARGUMENT,
                f"{self.path} is no PDF, Word, PowerPoint, Excel, CSV, HTML, text or image file.",
            )
        if self.project.path:
            # The bound folder may hold an edit that the project has yet to see.
            self.client.call(RESCAN, Rescan(project=self.project.id))
        stored, note = self._read(self.path, include_content=False), self._read(f"{self.path}.md")
        checksum = _checksum(self.local) if self.local else stored and stored.checksum
        if not checksum:
            raise Refusal(Code.NOT_FOUND, f"{self.path} is neither a file here nor in {self.project.name}.")
        if self.is_synced and stored and stored.checksum != checksum:
            # This copy may be the older one, and only a sync can tell.
            raise Refusal(
                Code.REVISION_CONFLICT,
                f"{self.path} differs from the server's. Run `scrubjay cloud sync`, then import again.",
            )
        done = partial(ImportedDocument, source=self.path, file_path=f"{self.path}.md")
        is_current = note is not None and source_checksum(note.content) == checksum
        if note and not is_current and not is_as_written(note.content):
            raise Refusal(
                Code.ALREADY_EXISTS,
                f"{note.file_path} was written or edited by someone, so it is kept. "
                "Move it, then import again.",
            )
        if self.local and not (stored and stored.checksum == checksum):
            self._store(self.local, stored, note)
        if is_current:
            return done(action="unchanged")
        source = self._extracted()
        text = derived_note(
            source.file_path, source.permalink, source.checksum, _text(format, source.content)
        )
        blob = self.client.upload(self.project.id, [text.encode()])
        self._put(f"{source.file_path}.md", blob.checksum, note)
        warnings = source.warnings + ["The note reaches this folder with its next sync."] * self.is_synced
        return done(action="updated" if note else "created", warnings=warnings)

    def _store(self, local: Path, stored: Note | None, note: Note | None) -> None:
        if stored and not (note and source_checksum(note.content) == stored.checksum):
            raise Refusal(
                Code.ALREADY_EXISTS,
                f"{self.project.name} has another {self.path}. Choose a --folder, or delete that file first.",
            )
        with using(local), local.open("rb") as opened:
            blob = self.client.upload(self.project.id, FileChunks(opened))
        self._put(self.path, blob.checksum, stored)

    def _extracted(self) -> Note:
        deadline = time.monotonic() + self.timeout
        asked = Chunks(project=self.project.id, identifier=self.path, page_size=1)
        while {"parse", "extract"} & {*self.client.call(CHUNKS, asked).pending}:
            if time.monotonic() > deadline:
                raise Refusal(
                    Code.UNAVAILABLE,
                    f"{self.path} is stored, and still waits to be read. "
                    "See `scrubjay status`, and import again.",
                )
            time.sleep(0.1)
        source = self._read(self.path)
        if source and source.content.strip() and not source.is_source:
            return source
        causes = " ".join(source.warnings) if source else ""
        raise Refusal(
            Code.INVALID_ARGUMENT, f"{self.path} gave no text, so no note was written. {causes}".strip()
        )

    def _read(self, path: str, include_content: bool = True) -> Note | None:
        """A read also finds a file by its title, or by the end of its path."""
        try:
            found = self.client.call(
                READ, Read(project=self.project.id, identifier=path, include_content=include_content)
            )
        except Refusal as refusal:
            if refusal.code in (Code.NOT_FOUND, Code.AMBIGUOUS):
                return None
            raise
        return found if fold(found.file_path) == fold(path) else None

    def _put(self, path: str, checksum: str, over: Note | None) -> None:
        change = FileChange(
            action="put", path=path, checksum=checksum, base_checksum=over.checksum if over else None
        )
        [outcome] = self.client.call(COMMIT, Commit(project=self.project.id, changes=[change])).outcomes
        if outcome.error:
            raise Refusal(Code(outcome.error), outcome.message or "")


def _checksum(file: Path) -> str:
    with using(file), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _text(format: Format, content: str) -> str:
    if format is Format.CSV:
        with suppress(csv.Error):
            content = "".join(f"{row.text}\n" for row in csv_rows(content))
    return literal(content) if format.is_text else content
