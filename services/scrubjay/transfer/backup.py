"""Saves a server's archive as a file, and reads it back before calling it a backup."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import BinaryIO

from tenacity import retry, retry_if_exception, stop_after_attempt

from scrubjay.api.backups import Backup
from scrubjay.api.errors import Code, Refusal
from scrubjay.archive.errors import Damaged, Foreign, Unfinished
from scrubjay.client.sdk import Client
from scrubjay.transfer.contents import Contents, verify
from scrubjay.transfer.disk import Report, no_report, read, using, written_aside


class Saved(Contents):
    path: str
    size: int
    checksum: str

    def as_text(self) -> str:
        lines = [each.as_text() for each in self.accounts] + [each.as_text() for each in self.projects]
        return "\n".join([*lines, f"Saved and verified {self.path} ({self.size:,} bytes)."])


def _was_pruned_meanwhile(error: BaseException) -> bool:
    return isinstance(error, Refusal) and error.code == Code.REVISION_CONFLICT


@retry(retry=retry_if_exception(_was_pruned_meanwhile), stop=stop_after_attempt(3), reraise=True)
def back_up(
    client: Client, path: Path, chosen: Backup, overwrite: bool = False, report: Report = no_report
) -> Saved:
    digest, size = hashlib.sha256(), 0
    with written_aside(path, overwrite) as file:
        for chunk in client.backup(chosen):
            with using(path):
                size += file.write(chunk)
            digest.update(chunk)
            report("Received, KB", size // 1000, 0)
        file.flush()
        contents = _read_back(path, file, report)
    return Saved(**dict(contents), path=str(path), size=size, checksum=digest.hexdigest())


def _read_back(path: Path, file: BinaryIO, report: Report) -> Contents:
    try:
        return verify(read(path, file, report, "Verified"))
    except Unfinished as unfinished:
        raise unfinished.failure from None
    except (Damaged, Foreign) as fault:
        cause = fault.cause if isinstance(fault, Damaged) else "it is no archive; check SCRUBJAY_URL"
        raise Refusal(Code.UNAVAILABLE, f"What the server sent was not kept, because {cause}.") from None
