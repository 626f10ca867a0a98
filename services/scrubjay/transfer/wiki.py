"""Compares a project's index and log pages with its notes, and brings them up to date."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from scrubjay.api.accounts import WHOAMI
from scrubjay.api.base import Reply
from scrubjay.api.journal import COMMIT, COMMIT_BYTES, COMMIT_CHANGES, INLINE_BYTES, Commit, FileChange
from scrubjay.client.remote import Remote
from scrubjay.client.sync.files import checksum_of
from scrubjay.client.sync.names import is_within, parents
from scrubjay.notes.encoding import plain_text
from scrubjay.notes.generated import has_page_name, sealed, was_generated
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import normalised
from scrubjay.notes.paths import fold, is_note, parent_of
from scrubjay.transfer.current import bytes_of, current, in_parallel, revisions_until
from scrubjay.transfer.disk import Report, no_report
from scrubjay.transfer.page_places import Obstacle, no_obstacle
from scrubjay.transfer.pages import Listed, render_pages

State = Literal["missing", "stale", "obsolete", "created", "updated", "deleted", "kept", "skipped", "failed"]

_DONE: dict[State, State] = {"missing": "created", "stale": "updated", "obsolete": "deleted"}


class WikiPage(Reply):
    file_path: str
    state: State
    reason: str | None = None

    def as_text(self) -> str:
        return f"{self.state:<8}  {self.file_path}{f' ({self.reason})' if self.reason else ''}"


class Wiki(Reply):
    project: str
    is_current: bool = Field(description="A rebuild would change nothing.")
    unchanged: int
    pages: list[WikiPage] = Field(description="All but the unchanged ones.")
    commits: list[str] = Field(default=[], description="What `undo --commit` takes.")

    def as_text(self) -> str:
        verdict = "are up to date" if self.is_current else "need `scrubjay wiki rebuild`"
        lines = [*(page.as_text() for page in self.pages)]
        lines += [f"The pages of {self.project} {verdict}. Unchanged: {self.unchanged:,}."]
        return "\n".join([*lines, *(f"Commit: {commit}" for commit in self.commits)])


class Wikis(Reply):
    results: list[Wiki]

    def as_text(self) -> str:
        return "\n\n".join(each.as_text() for each in self.results) or "There are no projects."


class Survey(NamedTuple):
    project_id: str
    wiki: Wiki
    # By path, for each page that is missing, stale or obsolete.
    changes: dict[str, FileChange]


def survey(
    remote: Remote, project_id: str, name: str, report: Report = no_report, obstacle: Obstacle = no_obstacle
) -> Survey:
    moment = current(remote, project_id)
    files = {fold(file.file_path): file for file in moment.files}

    def read(key: str) -> tuple[Listed | None, str]:
        """How the file is listed, unless it is generated, and its text if it may be a page."""
        file = files[key]
        text = plain_text(b"".join(bytes_of(remote, project_id, file))) if is_note(key) else ""
        head = read_head(file.file_path, text)
        listing = None if head.generated else Listed.of(file.id, file.file_path, head)
        return listing, normalised(text) if has_page_name(key) else ""

    found = dict(zip(files, in_parallel(read, files, report, "Read"), strict=True))
    reach = {fold(folder) for folder in remote.call(WHOAMI, WHOAMI.arguments()).folders} or {""}
    revisions = revisions_until(remote, project_id, moment)
    wanted = render_pages([listing for listing, _ in found.values() if listing], revisions)
    wanted = {path: sealed(text) for path, text in wanted.items() if is_within(fold(parent_of(path)), reach)}
    folders = {folder for key in files for folder in parents(key)}
    pages, changes, unchanged = list[WikiPage](), dict[str, FileChange](), 0
    for path, text in wanted.items():
        file, (listing, old) = files.get(fold(path)), found.pop(fold(path), (None, ""))
        path = file.file_path if file else path
        if listing or fold(path) in folders:
            who = "it has been edited" if was_generated(old) else "someone wrote it"
            pages.append(WikiPage(file_path=path, state="kept", reason=who if file else "it is a folder"))
        elif not file and (cause := obstacle(path)):
            pages.append(WikiPage(file_path=path, state="skipped", reason=cause))
        elif old.rstrip() == text.rstrip():
            unchanged += 1
        else:
            pages.append(WikiPage(file_path=path, state="stale" if file else "missing"))
            base = file.checksum if file else None
            changes[path] = FileChange(action="put", path=path, content=text.encode(), base_checksum=base)
    for file in (files[key] for key, (listing, _) in found.items() if not listing):
        pages.append(WikiPage(file_path=file.file_path, state="obsolete"))
        changes[file.file_path] = FileChange(
            action="delete", path=file.file_path, base_checksum=file.checksum
        )
    pages.sort(key=lambda page: page.file_path)
    return Survey(
        project_id, Wiki(project=name, is_current=not changes, unchanged=unchanged, pages=pages), changes
    )


def rebuild(remote: Remote, surveyed: Survey) -> Wiki:
    """Each change names the bytes that it replaces, so a page that was edited since the survey stays."""
    wiki = surveyed.wiki.model_copy(deep=True)
    pages = {page.file_path: page for page in wiki.pages}
    for batch in _batches(remote, surveyed):
        request_id = uuid.uuid4().hex
        reply = remote.call(COMMIT, Commit(project=surveyed.project_id, changes=batch, request_id=request_id))
        if not all(outcome.error for outcome in reply.outcomes):
            wiki.commits.append(request_id)
        for change, outcome in zip(batch, reply.outcomes, strict=True):
            page = pages[change.path]
            page.state, page.reason = (
                ("failed", outcome.message) if outcome.error else (_DONE[page.state], None)
            )
    wiki.is_current = all(page.state != "failed" for page in wiki.pages)
    return wiki


def _batches(remote: Remote, surveyed: Survey) -> Iterator[list[FileChange]]:
    """One, unless there are more changes than a commit takes."""
    batch, size = list[FileChange](), 0
    for change in surveyed.changes.values():
        if len(batch) == COMMIT_CHANGES:
            yield batch
            batch, size = [], 0
        content = change.content or b""
        if len(content) > INLINE_BYTES or size + len(content) > COMMIT_BYTES:
            remote.upload(surveyed.project_id, [content])
            change = change.model_copy(update={"content": None, "checksum": checksum_of(content)})
        batch.append(change)
        size += len(change.content or b"")
    if batch:
        yield batch
