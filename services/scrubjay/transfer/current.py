"""A project's files at one moment, for an export."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple, TypeVar

from scrubjay.api.base import Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.api.journal import CHANGES, Changes, ChangesReply, Revision
from scrubjay.client.remote import Remote
from scrubjay.transfer.disk import Report

T = TypeVar("T")
R = TypeVar("R")

_DOWNLOADS = 4
_BATCH = 1000


class Exported(Reply):
    path: str
    files: int
    left_out: list[Problem] = []

    def as_text(self) -> str:
        problems = [f"Left out {each.file_path}: {each.reason}" for each in self.left_out]
        return "\n".join([*problems, f"Exported to {self.path}. Files: {self.files:,}."])


class Moment(NamedTuple):
    # The last revision of each present file, by path.
    files: list[Revision]
    # Its place in the journal.
    seq: int


def current(remote: Remote, project_id: str) -> Moment:
    present, seq = dict[str, Revision](), 0
    for page in journal_pages(remote, project_id):
        if page.restarted:
            present.clear()
        for each in page.revisions:
            present[each.id], seq = each, each.seq
            if each.action == "deleted":
                del present[each.id]
    return Moment(sorted(present.values(), key=lambda file: file.file_path), seq)


def revisions_until(remote: Remote, project_id: str, moment: Moment) -> Iterator[Revision]:
    """Read again, a page at a time, since a history may be far larger than its project."""
    for page in journal_pages(remote, project_id):
        if page.restarted:
            raise Refusal(Code.REVISION_CONFLICT, "The project was restored meanwhile. Try again.")
        yield from (each for each in page.revisions if each.seq <= moment.seq)


def journal_pages(remote: Remote, project_id: str) -> Iterator[ChangesReply]:
    """The last one ends with a whole commit."""
    cursor, has_more = "", True
    while has_more:
        page = remote.call(CHANGES, Changes(project=project_id, cursor=cursor))
        cursor, has_more = page.cursor, page.has_more
        yield page


def in_parallel(download: Callable[[T], R], items: Collection[T], report: Report, label: str) -> list[R]:
    results, waiting = [], iter(items)
    with ThreadPoolExecutor(_DOWNLOADS, "export") as threads:
        # `map` would make a future of every item at once.
        while batch := list(islice(waiting, _BATCH)):
            for result in threads.map(download, batch):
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
