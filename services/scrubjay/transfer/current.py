"""A project's files at one moment, for an export."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from scrubjay.api.base import Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.api.journal import CHANGES, Changes, Revision
from scrubjay.client.remote import Remote


class Exported(Reply):
    path: str
    files: int
    left_out: list[Problem] = []

    def as_text(self) -> str:
        problems = [f"Left out {each.file_path}: {each.reason}" for each in self.left_out]
        return "\n".join([*problems, f"Exported to {self.path}. Files: {self.files:,}."])


def current_files(remote: Remote, project_id: str) -> list[Revision]:
    """The last revision of each, by path. The journal's last page ends with a whole commit."""
    latest, cursor = dict[str, Revision](), ""
    while True:
        page = remote.call(CHANGES, Changes(project=project_id, cursor=cursor))
        latest = ({} if page.restarted else latest) | {each.id: each for each in page.revisions}
        cursor = page.cursor
        if not page.has_more:
            present = (each for each in latest.values() if each.action != "deleted")
            return sorted(present, key=lambda file: file.file_path)


def bytes_of(remote: Remote, project_id: str, file: Revision) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for chunk in remote.download(project_id, file.checksum):
        digest.update(chunk)
        yield chunk
    if digest.hexdigest() != file.checksum:
        message = (
            f"The bytes of {file.file_path} do not match their checksum. Try again, or run scrubjay doctor."
        )
        raise Refusal(Code.UNAVAILABLE, message)
