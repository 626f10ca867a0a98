"""A project's files at one moment, for an export."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from scrubjay.api.base import Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.api.journal import CHANGES, Changes, ChangesReply, Revision
from scrubjay.client.remote import Remote
from scrubjay.transfer.disk import Report

T = TypeVar("T")
R = TypeVar("R")

_DOWNLOADS = 4


class Exported(Reply):
    path: str
    files: int
    left_out: list[Problem] = []

    def as_text(self) -> str:
        problems = [f"Left out {each.file_path}: {each.reason}" for each in self.left_out]
        return "\n".join([*problems, f"Exported to {self.path}. Files: {self.files:,}."])


def current_files(remote: Remote, project_id: str) -> list[Revision]:
    latest = dict[str, Revision]()
    for page in journal_pages(remote, project_id):
        latest = ({} if page.restarted else latest) | {each.id: each for each in page.revisions}
    return files_after(latest.values())


def journal(remote: Remote, project_id: str) -> list[Revision]:
    revisions = list[Revision]()
    for page in journal_pages(remote, project_id):
        if page.restarted:
            revisions.clear()
        revisions += page.revisions
    return revisions


def files_after(revisions: Iterable[Revision]) -> list[Revision]:
    """The last revision of each, by path."""
    latest = {each.id: each for each in revisions}.values()
    return sorted((each for each in latest if each.action != "deleted"), key=lambda file: file.file_path)


def journal_pages(remote: Remote, project_id: str) -> Iterator[ChangesReply]:
    """The last one ends with a whole commit."""
    cursor, has_more = "", True
    while has_more:
        page = remote.call(CHANGES, Changes(project=project_id, cursor=cursor))
        cursor, has_more = page.cursor, page.has_more
        yield page


def in_parallel(download: Callable[[T], R], items: Collection[T], report: Report, label: str) -> list[R]:
    results = []
    with ThreadPoolExecutor(_DOWNLOADS, "export") as threads:
        for result in threads.map(download, items):
            results.append(result)
            report(label, len(results), len(items))
    return results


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
